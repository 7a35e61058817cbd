#include "base/ip.h"
#include "base/scan.h"
#include "base/text.h"
#include "validate/custom/formats.h"

namespace kfast::custom {
namespace {

bool is_visible(char c) { return static_cast<unsigned char>(c) > ' ' && c != '\x7f'; }
bool is_word_character(char c) { return is_visible(c) && !contains("()<>[]:;@\\,\"", {&c, 1}); }

// Reads RFC 5322 as far as the server does. After a `take_` that fails, the position is undefined.
class MailReader {
 public:
  explicit MailReader(std::string_view text) : rest_(text) {}

  bool is_one_address() { return take_address(true) && skip_comments() && rest_.empty(); }

 private:
  bool take_address(bool may_be_group) {
    const std::string_view start = rest_;
    if (take_mailbox()) return true;
    rest_ = start;
    skip_blanks();
    if (!rest_.starts_with('<') && !take_name()) return false;
    if (may_be_group && take(':')) return take_address(false) && skip_comments() && take(';');
    return take('<') && take_mailbox() && take('>');
  }

  bool take_mailbox() {
    skip_blanks();
    if (rest_.starts_with("\"\"") || !(rest_.starts_with('"') ? take_quoted() : take_dotted()) || !take('@'))
      return false;
    skip_blanks();
    if (!take('[')) return take_dotted();
    const std::string_view address = take_until(rest_, "]");
    return take(']') && IpAddress::parse(address.starts_with("IPv6:") ? address.substr(5) : address);
  }

  bool take_name() {
    bool has_word = false;
    while (rest_.starts_with('"') ? take_quoted() : !take_word().empty()) {
      has_word = true;
      if (!skip_comments()) return false;
    }
    return has_word;
  }

  bool take_dotted() {
    const std::string_view word = take_word();
    return !word.empty() && !word.starts_with('.') && !word.ends_with('.') && !contains(word, "..");
  }

  std::string_view take_word() { return take_while(rest_, is_word_character); }

  bool take_quoted() {
    take('"');
    while (!take('"')) {
      take('\\');
      if (rest_.empty() || !(is_visible(rest_[0]) || rest_[0] == ' ' || rest_[0] == '\t')) return false;
      rest_.remove_prefix(1);
    }
    return true;
  }

  // And the blanks around them. False if one is left open.
  bool skip_comments() {
    for (skip_blanks(); take('('); skip_blanks()) {
      for (std::size_t depth = 1; depth > 0; rest_.remove_prefix(1)) {
        const bool is_escaped = take('\\');
        if (rest_.empty()) return false;
        if (!is_escaped && rest_[0] == '(') ++depth;
        if (!is_escaped && rest_[0] == ')') --depth;
      }
    }
    return true;
  }

  void skip_blanks() { take_all_of(rest_, " \t"); }

  bool take(char wanted) { return take_prefix(rest_, {&wanted, 1}); }

  std::string_view rest_;
};

}  // namespace

bool is_email_address(std::string_view text) { return MailReader(text).is_one_address(); }

}  // namespace kfast::custom
