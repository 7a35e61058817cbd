#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "cel/fault.h"

namespace re2 {
class RE2;
}

namespace kfast::cel {

/// A compiled regular expression. Safe to share between threads.
class Pattern {
 public:
  static Compiled<std::shared_ptr<const Pattern>> compile(std::string_view source);

  explicit Pattern(std::string_view source);
  ~Pattern();

  [[nodiscard]] bool is_found_in(std::string_view text) const;
  /// The first match that starts at or after `from`, as a part of `text`.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view text, std::size_t from) const;
  /// The size of its program, to which the work for each byte of text is at worst proportional.
  [[nodiscard]] std::size_t weight() const;

 private:
  std::unique_ptr<re2::RE2> compiled_;
};

/// Whether the function's second argument is a regular expression.
bool takes_pattern(std::string_view function);

}  // namespace kfast::cel
