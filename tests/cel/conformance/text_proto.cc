#include "cel/conformance/text_proto.h"

#include <charconv>

#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

class ProtoReader {
 public:
  explicit ProtoReader(std::string_view text) : rest_(text) {}

  void read_fields(ProtoField& message) {
    while (peek() != '\0' && !accept('}')) {
      ProtoField& field = message.fields.emplace_back();
      field.name = word();
      if (accept('{')) {
        read_fields(field);
      } else if (!is_quote(peek())) {
        field.scalar = word();
      }
      while (is_quote(peek())) read_quoted(field.scalar);
    }
  }

 private:
  static bool is_quote(char c) { return c == '"' || c == '\''; }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  char peek() {
    take(rest_.find_first_not_of(" \t\r\n:,;"));
    while (rest_.starts_with('#')) {
      take(rest_.find('\n'));
      take(rest_.find_first_not_of(" \t\r\n:,;"));
    }
    return rest_.empty() ? '\0' : rest_[0];
  }
  bool accept(char wanted) { return peek() == wanted && !take(1).empty(); }
  std::string_view word() { return take(rest_.find_first_of(" \t\r\n:,;{}", 1)); }

  char32_t number(std::size_t most_digits, int base) {
    std::uint32_t code = 0;
    take(std::from_chars(rest_.data(), rest_.data() + std::min(most_digits, rest_.size()), code, base).ptr -
         rest_.data());
    return code;
  }

  void read_quoted(std::string& text) {
    const std::string_view quote = take(1);
    for (std::string_view next = take(1); !next.empty() && next != quote; next = take(1)) {
      if (next != "\\" || rest_.empty()) {
        text += next;
      } else if (is_digit(rest_[0])) {
        text += static_cast<char>(number(3, 8));
      } else if (const char letter = take(1)[0]; letter == 'x') {
        text += static_cast<char>(number(2, 16));
      } else if (letter == 'u' || letter == 'U') {
        append_utf8(text, number(letter == 'u' ? 4 : 8, 16));
      } else {
        const std::size_t known = std::string_view("abfnrtv").find(letter);
        text += known == std::string_view::npos ? letter : "\a\b\f\n\r\t\v"[known];
      }
    }
  }

  std::string_view rest_;
};

}  // namespace

ProtoField ProtoField::parse(std::string_view text) {
  ProtoField file;
  ProtoReader(text).read_fields(file);
  return file;
}

const ProtoField& ProtoField::operator[](std::string_view wanted) const {
  static const ProtoField kAbsent;
  const auto found = std::ranges::find(fields, wanted, &ProtoField::name);
  return found == fields.end() ? kAbsent : *found;
}

}  // namespace kfast
