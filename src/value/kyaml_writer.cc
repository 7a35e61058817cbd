#include "value/kyaml_writer.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "value/json_writer.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

// In any dialect of YAML.
bool may_read_as_other_type(std::string_view key) {
  static const RE2 kDate(R"(\d{4}-\d\d?-\d\d?)");
  if (is_one_of(to_lower(key), {"null", "true", "false", "t", "f", "y", "yes", "on", "n", "no", "off"}))
    return true;
  std::string digits(key);
  std::erase(digits, '_');
  if (digits.empty()) return false;
  char* end = nullptr;
  errno = 0;
  std::strtod(digits.c_str(), &end);
  if (*end == '\0') return errno == 0;
  return resolve_plain_scalar(digits).is_number() || RE2::FullMatch(key, kDate);
}

bool is_plain_key(std::string_view key) {
  static const RE2 kWord(R"([\pL\pN_]([\pL\pN_./-]*[\pL\pN_])?)");
  return RE2::FullMatch(key, kWord) && !may_read_as_other_type(key);
}

std::string escaped_character(std::string_view bytes, char32_t code) {
  static const RE2 kVisible(R"([\pL\pM\pN\pP\pS])");
  constexpr std::u32string_view kNamed(U"\0\a\b\n\v\f\r\x1b\"\\\u0085\u00a0\u2028\u2029", 14);
  if (const std::size_t at = kNamed.find(code); at != std::u32string_view::npos)
    return {'\\', R"(0abnvfre"\N_LP)"[at]};
  if (code == '\t' || (code >= ' ' && code <= '~') || RE2::FullMatch(bytes, kVisible))
    return std::string(bytes);
  const auto number = static_cast<std::uint32_t>(code);
  if (number < 0x80) return fmt::format("\\x{:02x}", number);
  return number <= 0xffff ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

class KyamlWriter {
 public:
  std::string document(Value root, bool keeps_order) && {
    keeps_order ? write_map(root, 0, true) : write(root, 0);
    return "---\n" + std::move(out_) + "\n";
  }

 private:
  void start_line(std::size_t depth) { out_.append("\n").append(2 * depth, ' '); }

  void write(Value value, std::size_t depth) {
    if (value.is_map()) return write_map(value, depth);
    if (value.is_list()) return write_list(value, depth);
    if (value.is_string()) return write_string(value.text(), depth + 1, contains(value.text(), "\n"));
    out_ += to_json(value);
  }

  void write_map(Value map, std::size_t depth, bool keeps_order = false) {
    std::vector<Member> members(map.members().begin(), map.members().end());
    if (!keeps_order) std::ranges::sort(members, {}, &Member::name);
    out_ += '{';
    for (const Member& member : members) {
      start_line(depth + 1);
      if (is_plain_key(member.name())) {
        out_ += member.name();
      } else {
        write_string(member.name(), depth, false);
      }
      out_ += ": ";
      write(member.value, depth + 1);
      out_ += ',';
    }
    if (!members.empty()) start_line(depth);
    out_ += '}';
  }

  void write_list(Value list, std::size_t depth) {
    const bool shares_lines =
        std::ranges::all_of(list.items(), [](Value item) { return item.is_map() || item.is_list(); });
    out_ += '[';
    for (const Value& item : list.items()) {
      if (shares_lines && &item != list.items().data()) out_ += ", ";
      if (!shares_lines) start_line(depth + 1);
      write(item, shares_lines ? depth : depth + 1);
      if (!shares_lines) out_ += ',';
    }
    if (!shares_lines) start_line(depth);
    out_ += ']';
  }

  // A backslash at the end of a line joins it to the next, whose indentation then counts for nothing.
  void write_string(std::string_view raw, std::size_t depth, bool is_folded) {
    const std::string text = repaired_utf8(raw);
    out_ += '"';
    bool starts_line = is_folded;
    for (std::string_view rest = text; !rest.empty();) {
      const auto [code, size] = decode_utf8(rest);
      if (starts_line) {
        out_ += '\\';
        start_line(depth);
        out_ += code == ' ' || code == '\t' ? '\\' : ' ';
      }
      out_ += escaped_character(rest.substr(0, size), code);
      starts_line = is_folded && code == '\n';
      rest.remove_prefix(size);
    }
    if (is_folded) {
      out_ += '\\';
      start_line(depth);
    }
    out_ += '"';
  }

  std::string out_;
};

}  // namespace

std::string to_kyaml(Value value, bool keeps_order_of_root) {
  return KyamlWriter().document(value, keeps_order_of_root);
}

}  // namespace kfast
