#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string_view>

namespace kfast {

/// One bit for each byte of a text, in a few masks that let BlockYamlReader jump over what lies
/// between the characters that matter.
class YamlIndex {
 public:
  enum class Instructions : std::uint8_t { best_available, portable };

  explicit YamlIndex(std::string_view text, Instructions instructions = Instructions::best_available);

  /// What may end a plain scalar: a newline, `:` before a blank, or `#` after a space.
  /// The three searches find a newline just past the text at the latest.
  [[nodiscard, gnu::always_inline]] std::size_t next_stop(std::size_t from) const {
    return next(&Block::stops, from);
  }
  [[nodiscard, gnu::always_inline]] std::size_t next_newline(std::size_t from) const {
    return next(&Block::newlines, from);
  }
  [[nodiscard, gnu::always_inline]] std::size_t next_non_space(std::size_t from) const {
    return next(&Block::non_spaces, from);
  }

  /// The first byte before `end` that is neither printable ASCII nor a newline, or else `end`.
  [[nodiscard]] std::size_t next_unusual(std::size_t from, std::size_t end) const;

  struct Block {
    std::uint64_t stops;
    std::uint64_t newlines;
    std::uint64_t non_spaces;
    std::uint64_t unusual;
  };

 private:
  [[nodiscard, gnu::always_inline]] std::size_t next(std::uint64_t Block::*mask, std::size_t from) const {
    std::size_t block = from / 64;
    if (const std::uint64_t bits = blocks_[block].*mask >> (from % 64); bits != 0)
      return from + std::countr_zero(bits);
    while (blocks_[++block].*mask == 0) {
    }
    return block * 64 + std::countr_zero(blocks_[block].*mask);
  }

  std::unique_ptr<Block[]> blocks_;
};

}  // namespace kfast
