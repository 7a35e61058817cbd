#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kfast {

constexpr std::string_view kMask = "***";

/// Texts to keep out of messages. Masking a message takes time by its length, hardly by their number.
class Spellings {
 public:
  Spellings() = default;
  explicit Spellings(std::vector<std::string> texts);

  /// `message` with kMask for each of them, and for a long start of one, since messages cut what they quote.
  [[nodiscard]] std::string masked(std::string_view message) const;
  /// Whether one of at least `least_size` bytes stands in the text.
  [[nodiscard]] bool occur_in(std::string_view text, std::size_t least_size) const;

 private:
  [[nodiscard]] std::size_t size_of_match(std::string_view message, std::size_t at) const;

  std::vector<std::string> sorted_;
};

}  // namespace kfast
