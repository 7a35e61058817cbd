#pragma once

#include <cstdint>
#include <string_view>

// Where one document of a stream ends and the next begins. As in kubectl, this is settled before parsing.
namespace kfast {

enum class Marker : std::uint8_t {
  none,
  separator,  ///< `---` or `...`, with at most a comment after it.
  malformed,  ///< `---` with something else after it.
};

/// `line` comes without its newline.
Marker marker_of(std::string_view line);

struct MarkerLine {
  std::size_t start;
  std::size_t end;  ///< Past its newline.
  Marker marker;
};

/// The first marker line at or after `from`, which starts a line; without one, an empty line at the end.
MarkerLine next_marker(std::string_view text, std::size_t from);

/// The offset past the last whole separator line but the first line, or 0.
std::size_t end_of_last_separator(std::string_view text);

/// The offset past the bracket that closes the one at `open`, or npos.
std::size_t end_of_json_value(std::string_view text, std::size_t open);

constexpr std::string_view kJsonBlanks = " \t\n";

}  // namespace kfast
