#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>

#include "base/source.h"

namespace kfast {

/// Files that each have a range of one space of offsets, so that a tree can mix values from all of them.
/// Safe to share between threads, also while it grows.
class SourceFiles {
 public:
  /// Offsets stay below this, which leaves their top bits free.
  static constexpr std::uint32_t kEnd = (1U << 29) - 1;

  struct Part {
    Part(std::string name, std::string text, std::uint32_t first_offset)
        : source({std::move(name), 1, 1}, std::move(text)), start(first_offset) {}

    Source source;
    std::uint32_t start;
    mutable std::atomic<bool> is_withheld = false;
  };

  /// Null if the offsets are used up.
  const Part* add(std::string name, std::string text);
  /// Null if the offset is in no file.
  [[nodiscard]] const Part* find(std::uint32_t offset) const;

  /// No line of the file around `offset` is shown from now on.
  void withhold(std::uint32_t offset) const;
  [[nodiscard]] std::string_view line_at(std::uint32_t offset) const;

 private:
  mutable std::mutex mutex_;
  std::deque<Part> parts_;
  std::uint32_t next_ = 0;
};

}  // namespace kfast
