#pragma once

#include <yaml.h>

#include <algorithm>
#include <string_view>

#include "base/result.h"
#include "base/utf8.h"
#include "value/tree_builder.h"

namespace kfast {

inline std::string_view view_of(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

/// libyaml's events, one at a time, with byte offsets.
class YamlEvents {
 public:
  YamlEvents(std::string_view text, std::uint32_t offset) : text_(text), offset_(offset) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data()), text.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Parsed<void> next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) return failure();
    start_ = byte_at(event_.start_mark);
    return {};
  }

  const yaml_event_t* operator->() const { return &event_; }
  [[nodiscard]] std::size_t offset() const { return offset_ + start_; }

  // The scalar's text: where it stands in the input if it is written out there, else a copy.
  std::string_view scalar_text(Arena& arena) const {
    const std::string_view content(reinterpret_cast<const char*>(event_.data.scalar.value),
                                   event_.data.scalar.length);
    const std::size_t quote = event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? 0 : 1;
    const std::string_view written = text_.substr(std::min(start_ + quote, text_.size()), content.size());
    return written == content ? written : arena.copy(content);
  }

 private:
  // Marks count characters. They come nearly in order, so we walk from the last one.
  std::size_t byte_at(const yaml_mark_t& mark) {
    for (; characters_ < mark.index && bytes_ < text_.size(); ++characters_) {
      for (++bytes_; bytes_ < text_.size() && is_continuation_byte(text_[bytes_]);) ++bytes_;
    }
    for (; characters_ > mark.index; --characters_) {
      for (--bytes_; bytes_ > 0 && is_continuation_byte(text_[bytes_]);) --bytes_;
    }
    return bytes_;
  }

  tl::unexpected<SyntaxError> failure() {
    const std::string_view problem = parser_.problem == nullptr ? "out of memory" : parser_.problem;
    if (parser_.error == YAML_READER_ERROR) {
      const std::size_t invalid = find_invalid_utf8(text_);
      if (invalid <= parser_.problem_offset) return not_utf8(offset_ + invalid);
      return syntax_error(offset_ + parser_.problem_offset, fmt::format("invalid YAML: {}", problem));
    }
    std::size_t at = byte_at(parser_.problem_mark);
    // What was left open, or lacks its colon, is the place to look at, not where that came to light.
    if (parser_.context != nullptr && (at == text_.size() || problem == "could not find expected ':'")) {
      at = byte_at(parser_.context_mark);
    }
    const std::string context = parser_.context == nullptr ? "" : fmt::format(" {}", parser_.context);
    return syntax_error(offset_ + at, fmt::format("invalid YAML: {}{}", problem, context));
  }

  std::string_view text_;
  std::uint32_t offset_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t characters_ = 0;
  std::size_t bytes_ = 0;
  std::size_t start_ = 0;
};

}  // namespace kfast
