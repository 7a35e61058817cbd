#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace kfast {

enum class Colour : std::uint8_t { bold, red, green, yellow, cyan };

/// A buffered stream to stdout or stderr that remembers if a write failed.
class Output {
 public:
  explicit Output(int descriptor);
  Output(const Output&) = delete;
  ~Output() { flush(); }

  void write(std::string_view text);
  void flush();
  /// Flushes, and says whether everything arrived.
  Result<> finish();

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }
  /// The terminal's width in columns.
  [[nodiscard]] std::size_t width() const;
  /// In colour on a terminal, unless NO_COLOR is set.
  [[nodiscard]] std::string paint(Colour colour, std::string_view text) const;

 private:
  int descriptor_;
  bool is_terminal_;
  bool has_colour_;
  std::string buffer_;
  Result<> status_;
};

}  // namespace kfast
