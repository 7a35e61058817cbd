#include "validate/config/json_syntax.h"

#include "base/text.h"

namespace kfast::rules::config {
namespace {

// Each method consumes what it is named for, and says whether that was there.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : rest_(text) {}

  bool document() {
    return (token("null") || (token("{") && rest_of_object(0))) && token("") && rest_.empty();
  }

 private:
  static constexpr int kDeepest = 10000;  // As on the server.

  bool exactly(std::string_view text) {
    const bool is_there = rest_.starts_with(text);
    if (is_there) rest_.remove_prefix(text.size());
    return is_there;
  }
  bool one_of(std::string_view characters) {
    return !rest_.empty() && contains(characters, rest_.substr(0, 1)) && exactly(rest_.substr(0, 1));
  }
  bool some_of(std::string_view characters) {
    const std::size_t count = std::min(rest_.find_first_not_of(characters), rest_.size());
    rest_.remove_prefix(count);
    return count > 0;
  }
  bool token(std::string_view text) {
    some_of(" \t\r\n");
    return exactly(text);
  }
  bool digits() { return some_of("0123456789"); }
  bool hex_digit() { return one_of("0123456789abcdefABCDEF"); }

  bool number() {
    exactly("-");
    if (!(exactly("0") || digits()) || (exactly(".") && !digits())) return false;
    if (!one_of("eE")) return true;
    one_of("+-");
    return digits();
  }

  bool rest_of_escape() {
    if (!exactly("u")) return one_of("\"\\/bfnrt");
    for (int i = 0; i < 4; ++i) {
      if (!hex_digit()) return false;
    }
    return true;
  }

  bool rest_of_string() {
    while (!rest_.empty()) {
      const auto c = static_cast<unsigned char>(rest_[0]);
      rest_.remove_prefix(1);
      if (c == '"') return true;
      if (c < ' ' || (c == '\\' && !rest_of_escape())) return false;
    }
    return false;
  }

  bool rest_of_object(int depth) {
    if (token("}")) return true;
    do {
      if (!(token("\"") && rest_of_string() && token(":") && value(depth + 1))) return false;
    } while (token(","));
    return token("}");
  }

  bool rest_of_array(int depth) {
    if (token("]")) return true;
    do {
      if (!value(depth + 1)) return false;
    } while (token(","));
    return token("]");
  }

  bool value(int depth) {
    if (depth > kDeepest) return false;
    if (token("\"")) return rest_of_string();
    if (token("{")) return rest_of_object(depth);
    if (token("[")) return rest_of_array(depth);
    return token("true") || token("false") || token("null") || number();
  }

  std::string_view rest_;
};

}  // namespace

bool is_json_object(std::string_view text) { return JsonScanner(text).document(); }

}  // namespace kfast::rules::config
