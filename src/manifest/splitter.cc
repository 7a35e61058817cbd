#include "manifest/splitter.h"

#include "base/source.h"
#include "manifest/boundaries.h"
#include "value/json_reader.h"

namespace kfast {
namespace {

bool is_valid_json(std::string_view text) {
  Arena arena;
  TreeBuilder builder(arena);
  return JsonReader().read(text, 0, builder).has_value();
}

}  // namespace

std::optional<Chunk> Splitter::next() {
  const Result<std::size_t> size = next_cut();
  if (!size) {
    buffer_ = {};
    has_ended_ = true;
    return Chunk{.start = start_, .failure = size.error().message};
  }
  if (*size == 0) return std::nullopt;
  Chunk chunk{start_, std::exchange(buffer_, {}), is_json_};
  if (!has_ended_) buffer_.reserve(chunk.text.size() - *size + chunk_size_);
  buffer_.append(chunk.text, *size);
  chunk.text.resize(*size);
  if (!has_ended_ || !buffer_.empty()) move_past(start_, chunk.text);
  // kubectl ends the last line too, which shows in a block scalar.
  if (!is_json_ && !chunk.text.ends_with('\n')) chunk.text += '\n';
  return chunk;
}

Result<std::size_t> Splitter::next_cut() {
  if (is_json_) {
    Result<std::size_t> size = json_cut();
    if (is_json_) return size;
  }
  return yaml_cut();
}

// kubectl decides on YAML if the first or the second value is not JSON; a later fault is an error.
Result<std::size_t> Splitter::json_cut() {
  constexpr int kValuesOnTrial = 2;
  for (std::size_t whole = 0;;) {
    const std::size_t open = buffer_.find_first_not_of(kJsonBlanks, whole);
    const bool is_blank = open == std::string::npos;
    const bool opens = !is_blank && (buffer_[open] == '{' || (buffer_[open] == '[' && json_values_ > 0));
    const std::size_t end = opens ? end_of_json_value(buffer_, open) : std::string::npos;
    const bool is_on_trial = json_values_ < kValuesOnTrial;
    if (end != std::string::npos &&
        (!is_on_trial || is_valid_json(std::string_view(buffer_).substr(open, end - open)))) {
      json_values_ += is_on_trial ? 1 : 0;
      whole = end;
      if (whole >= chunk_size_) return whole;
    } else if (whole > 0) {
      return whole;
    } else if (end == std::string::npos && (is_blank || opens || !is_on_trial) && !has_ended_ &&
               !(is_on_trial && buffer_.size() > kMaxDocumentBytes)) {
      if (const auto more = read_more(); !more) return pass_on(more);
    } else {
      is_json_ = !is_on_trial;
      return buffer_.size();
    }
  }
}

Result<std::size_t> Splitter::yaml_cut() {
  while (true) {
    if (has_ended_) return buffer_.size();
    if (const std::size_t end = end_of_last_separator(buffer_); end > 0) return end;
    if (const auto more = read_more(); !more) return pass_on(more);
  }
}

// The buffer at least doubles, so that searching it from its start each time stays linear.
Result<> Splitter::read_more() {
  if (buffer_.size() > kMaxDocumentBytes) {
    return fail("this document is larger than the limit of {} MiB; split it", kMaxDocumentBytes >> 20);
  }
  const std::size_t wanted = std::min(2 * buffer_.size(), kMaxDocumentBytes) + 1;
  do {
    const auto more = stream_.read(buffer_, chunk_size_);
    if (!more) return pass_on(more);
    has_ended_ = !*more;
  } while (!has_ended_ && buffer_.size() < wanted);
  return {};
}

std::vector<Chunk> split_text(std::string file, std::string bytes) {
  Splitter splitter(std::move(file), TextStream(std::move(bytes)));
  std::vector<Chunk> chunks;
  while (std::optional<Chunk> chunk = splitter.next()) chunks.push_back(std::move(*chunk));
  return chunks;
}

}  // namespace kfast
