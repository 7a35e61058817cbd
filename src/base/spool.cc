#include "base/spool.h"

#include <unistd.h>

#include <cstring>

namespace kfast {

Result<> Spool::push(std::string_view record) {
  constexpr std::size_t kInMemory = 8 << 20;
  const std::size_t size = record.size();
  const std::string_view header(reinterpret_cast<const char*>(&size), sizeof size);
  ++records_;
  if (!overflow_ && memory_.size() + size <= kInMemory) {
    memory_.append(header).append(record);
    return {};
  }
  if (!overflow_) {
    auto file = File::unnamed();
    if (!file) return pass_on(file);
    overflow_ = std::move(*file);
  }
  auto written = write_all(overflow_->descriptor(), header);
  if (written) written = write_all(overflow_->descriptor(), record);
  if (!written) return fail("cannot write a temporary file: {}; set TMPDIR", written.error().message);
  return {};
}

Result<std::optional<std::string>> Spool::pop() {
  if (popped_ == records_) return std::nullopt;
  ++popped_;
  std::size_t size = 0;
  const auto header = take(sizeof size);
  if (!header) return pass_on(header);
  std::memcpy(&size, header->data(), sizeof size);
  return take(size);
}

void Spool::rewind() {
  taken_ = popped_ = 0;
  rewound_ = false;
}

Result<std::string> Spool::take(std::size_t size) {
  if (taken_ < memory_.size() || size == 0) return memory_.substr(std::exchange(taken_, taken_ + size), size);
  if (!std::exchange(rewound_, true)) lseek(overflow_->descriptor(), 0, SEEK_SET);
  std::string bytes;
  while (bytes.size() < size) {
    if (read_some(overflow_->descriptor(), bytes, size - bytes.size()).value_or(0) == 0) {
      return fail("cannot read a temporary file back: {}", system_error_text());
    }
  }
  return bytes;
}

}  // namespace kfast
