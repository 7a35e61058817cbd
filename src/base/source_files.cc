#include "base/source_files.h"

#include <algorithm>

namespace kfast {

const SourceFiles::Part* SourceFiles::add(std::string name, std::string text) {
  const std::lock_guard lock(mutex_);
  // The end of a file is a place too.
  const std::size_t size = text.size() + 1;
  if (size > kEnd - next_) return nullptr;
  const Part& part = parts_.emplace_back(std::move(name), std::move(text), next_);
  next_ += static_cast<std::uint32_t>(size);
  return &part;
}

const SourceFiles::Part* SourceFiles::find(std::uint32_t offset) const {
  const std::lock_guard lock(mutex_);
  if (offset >= next_) return nullptr;
  return &*std::prev(std::ranges::upper_bound(parts_, offset, {}, &Part::start));
}

void SourceFiles::withhold(std::uint32_t offset) const {
  if (const Part* part = find(offset)) part->is_withheld = true;
}

std::string_view SourceFiles::line_at(std::uint32_t offset) const {
  const Part* part = find(offset);
  if (part == nullptr || part->is_withheld) return {};
  std::string_view line = part->source.line_at(offset - part->start);
  if (line.ends_with('\r')) line.remove_suffix(1);
  // A line with braces can hold a part of another object.
  if (line.find_first_of("{}") != std::string_view::npos && part->source.mentions_secret()) return {};
  return line;
}

}  // namespace kfast
