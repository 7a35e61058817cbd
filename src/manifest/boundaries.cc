#include "manifest/boundaries.h"

#include <cstring>

#include "base/text.h"

namespace kfast {
namespace {

// The start of the next line after `from` that begins with a dash or a dot, or the end of the text.
// Such lines are rare, so whole blocks are ruled out first, in a loop that compilers vectorise.
std::size_t next_suspect_line(std::string_view text, std::size_t from) {
  constexpr std::size_t kBlock = 64;
  const auto is_suspect = [&](std::size_t at) {
    return static_cast<unsigned char>((text[at] == '\n') & ((text[at + 1] == '-') | (text[at + 1] == '.')));
  };
  for (; from + kBlock < text.size(); from += kBlock) {
    unsigned char found = 0;
    for (std::size_t i = 0; i < kBlock; ++i) found |= is_suspect(from + i);
    if (found != 0) break;
  }
  for (from = text.find('\n', from); from < text.size() && from + 1 < text.size();
       from = text.find('\n', from + 1)) {
    if (is_suspect(from) != 0) return from + 1;
  }
  return text.size();
}

std::string_view line_from(std::string_view text, std::size_t start) {
  return text.substr(start, text.find('\n', start) - start);
}

}  // namespace

Marker marker_of(std::string_view line) {
  const bool is_dashes = line.starts_with("---");
  if (!is_dashes && !line.starts_with("...")) return Marker::none;
  const std::string_view rest = trim(line.substr(3));
  if (rest.empty() || (rest[0] == '#' && (is_dashes || is_space(line[3])))) return Marker::separator;
  return is_dashes ? Marker::malformed : Marker::none;
}

MarkerLine next_marker(std::string_view text, std::size_t from) {
  for (; from < text.size(); from = next_suspect_line(text, from)) {
    if (text[from] != '-' && text[from] != '.') continue;
    const std::string_view line = line_from(text, from);
    const Marker marker = marker_of(line);
    if (marker != Marker::none) return {from, std::min(from + line.size() + 1, text.size()), marker};
  }
  return {text.size(), text.size(), Marker::none};
}

std::size_t end_of_last_separator(std::string_view text) {
  const auto newline_before = [&](const char* end) {
    return static_cast<const char*>(memrchr(text.data(), '\n', end - text.data()));
  };
  for (const char* end = newline_before(text.end()); end != nullptr;) {
    const char* previous = newline_before(end);
    if (previous != nullptr && marker_of({previous + 1, end}) == Marker::separator)
      return end + 1 - text.data();
    end = previous;
  }
  return 0;
}

std::size_t end_of_json_value(std::string_view text, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::string_view::npos;
}

}  // namespace kfast
