#include "cel/lexer.h"

#include <charconv>

#include "base/result.h"
#include "base/text.h"
#include "base/utf8.h"

namespace kfast::cel {
namespace {

constexpr bool is_word_character(char c) { return is_alphanumeric(c) || c == '_'; }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Compiled<Token> next() {
    skip_blanks();
    Token token{.offset = static_cast<std::uint32_t>(at_)};
    if (const Compiled<> read = read_into(token); !read) return pass_on(read);
    token.spelling = source_.substr(token.offset, at_ - token.offset);
    return token;
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool skip(std::string_view text) {
    const bool found = source_.substr(at_).starts_with(text);
    if (found) at_ += text.size();
    return found;
  }
  void skip_while(bool (*belongs)(char)) {
    while (belongs(peek())) ++at_;
  }
  [[nodiscard]] tl::unexpected<Fault> refuse(std::string message, bool is_certain = true) const {
    return tl::unexpected(Fault{static_cast<std::uint32_t>(at_), std::move(message), is_certain});
  }

  void skip_blanks() {
    skip_while([](char c) { return is_space(c) && c != '\v'; });
    while (skip("//")) {
      at_ = std::min(source_.find('\n', at_), source_.size());
      skip_while([](char c) { return is_space(c) && c != '\v'; });
    }
  }

  Compiled<> read_into(Token& token) {
    if (at_ == source_.size()) return {};
    const bool is_bytes = peek() == 'b' || peek() == 'B';
    const bool is_raw = peek(is_bytes ? 1 : 0) == 'r' || peek(is_bytes ? 1 : 0) == 'R';
    if (const std::size_t prefix = (is_bytes ? 1 : 0) + (is_raw ? 1 : 0); is_quote(peek(prefix))) {
      at_ += prefix;
      token.sort = is_bytes ? Token::Sort::bytes : Token::Sort::string;
      return read_quoted(token, is_raw);
    }
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      token.sort = read_number();
    } else if (is_word_character(peek())) {
      token.sort = Token::Sort::word;
      skip_while(is_word_character);
    } else {
      token.sort = Token::Sort::symbol;
      if (skip("==") || skip("!=") || skip("<=") || skip(">=") || skip("&&") || skip("||")) return {};
      if (!contains("<>()[]{}.,-!?:+*/%", source_.substr(at_, 1))) {
        return refuse(
            fmt::format("unexpected '{}'", source_.substr(at_, decode_utf8(source_.substr(at_)).size)));
      }
      ++at_;
    }
    return {};
  }

  Token::Sort read_number() {
    if (is_hex_digit(peek(2)) && skip("0x")) {
      skip_while(is_hex_digit);
    } else {
      skip_while(is_digit);
      const std::size_t whole_end = at_;
      if (is_digit(peek(1)) && skip(".")) skip_while(is_digit);
      const std::size_t marks = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
      if ((peek() == 'e' || peek() == 'E') && is_digit(peek(marks))) {
        at_ += marks;
        skip_while(is_digit);
      }
      if (at_ != whole_end) return Token::Sort::real;
    }
    return skip("u") || skip("U") ? Token::Sort::unsigned_integer : Token::Sort::integer;
  }

  Compiled<> read_quoted(Token& token, bool is_raw) {
    const bool is_triple = peek(1) == peek() && peek(2) == peek();
    const std::string_view quote = source_.substr(at_, is_triple ? 3 : 1);
    at_ += quote.size();
    while (!skip(quote)) {
      if (at_ == source_.size() || (!is_triple && (peek() == '\n' || peek() == '\r'))) {
        at_ = token.offset;
        return refuse("the string is not closed");
      }
      if (skip("\r\n") || skip("\r")) {
        token.content += '\n';
      } else if (is_raw || !skip("\\")) {
        token.content += source_[at_++];
      } else if (Compiled<> escape = read_escape(token); !escape) {
        return escape;
      }
    }
    return {};
  }

  Compiled<> read_escape(Token& token) {
    constexpr std::string_view kLetters = "abfnrtv\"'\\?`";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\"'\\?`";
    const char letter = peek();
    if (const std::size_t known = kLetters.find(letter); known != std::string_view::npos) {
      token.content += kMeanings[known];
      ++at_;
      return {};
    }
    const bool is_bytes = token.sort == Token::Sort::bytes;
    const bool is_octal = letter >= '0' && letter <= '3';
    std::size_t size = is_octal ? 3 : letter == 'x' || letter == 'X' ? 2 : 0;
    if (!is_bytes && (letter == 'u' || letter == 'U')) size = letter == 'u' ? 4 : 8;
    const std::string_view digits = source_.substr(std::min(at_ + (is_octal ? 0 : 1), source_.size()), size);
    std::uint32_t code = 0;
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, is_octal ? 8 : 16).ptr;
    if (size == 0 || end != digits.data() + size) {
      return refuse("unknown escape in a string; double the backslash, or write r'...'");
    }
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
      return refuse("the escape is no character", false);
    at_ = end - source_.data();
    if (is_bytes) {
      token.content += static_cast<char>(code);
    } else {
      append_utf8(token.content, code);
    }
    return {};
  }

  std::string_view source_;
  std::size_t at_ = 0;
};

}  // namespace

Compiled<std::vector<Token>> tokenize(std::string_view source) {
  if (const std::size_t bad = find_invalid_utf8(source); bad != std::string_view::npos) {
    return tl::unexpected(Fault{static_cast<std::uint32_t>(bad), "the text is not UTF-8", false});
  }
  Lexer lexer(source);
  std::vector<Token> tokens;
  do {
    Compiled<Token> token = lexer.next();
    if (!token) return pass_on(token);
    tokens.push_back(std::move(*token));
  } while (tokens.back().sort != Token::Sort::end);
  return tokens;
}

}  // namespace kfast::cel
