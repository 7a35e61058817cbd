#include "value/json_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "base/digits.h"
#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

constexpr std::array<bool, 256> kStandsForItself = [] {
  std::array<bool, 256> table{};
  for (int c = ' '; c < 0x80; ++c) table[c] = c != '"' && c != '\\' && c != '<' && c != '>' && c != '&';
  return table;
}();

// Appends the first character of `text`, which is not plain ASCII, and says how many bytes it took.
std::size_t append_special(std::string& out, std::string_view text) {
  const auto [code, size] = decode_utf8(text);
  if (const std::size_t letter = std::string_view("\"\\\n\t\r\b\f").find(text[0]);
      letter != std::string::npos) {
    out += '\\';
    out += "\"\\ntrbf"[letter];
  } else if (size == 0) {
    out += "\\ufffd";
  } else if (size == 1 || code == 0x2028 || code == 0x2029) {
    out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
  } else {
    out += text.substr(0, size);
  }
  return std::max<std::size_t>(size, 1);
}

// Invalid UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    std::size_t plain = 0;
    while (plain < text.size() && kStandsForItself[static_cast<unsigned char>(text[plain])]) ++plain;
    out.append(text.data(), plain);
    if (plain == text.size()) break;
    text.remove_prefix(plain + append_special(out, text.substr(plain)));
  }
  out += '"';
}

class JsonWriter {
 public:
  explicit JsonWriter(int step) : step_(step) {}

  std::string finish(Value value, int depth) && {
    write(value, depth);
    return std::move(out_);
  }

 private:
  void write(Value value, int depth) {
    if (value.is_string()) {
      append_json_string(out_, value.text());
    } else if (value.is_map()) {
      write_map(value, depth);
    } else if (value.is_list()) {
      write_list(value, depth);
    } else if (value.is_number()) {
      out_ += value.is_integer() ? std::to_string(value.integer()) : format_real(value.number());
    } else {
      out_ += !value.is_bool() ? "null" : value.is_true() ? "true" : "false";
    }
  }

  void write_list(Value list, int depth) {
    out_ += '[';
    for (const Value& item : list.items()) {
      if (&item != list.items().data()) out_ += ',';
      break_line(depth + 1);
      write(item, depth + 1);
    }
    if (list.size() > 0) break_line(depth);
    out_ += ']';
  }

  void write_map(Value map, int depth) {
    const std::size_t first = order_.size();
    for (const Member& member : map.members()) order_.push_back(&member);
    std::ranges::sort(std::span(order_).subspan(first), {}, &Member::name);
    out_ += '{';
    for (std::size_t i = first; i < first + map.size(); ++i) {
      if (i != first) out_ += ',';
      break_line(depth + 1);
      append_json_string(out_, order_[i]->name());
      out_ += ':';
      if (step_ > 0) out_ += ' ';
      write(order_[i]->value, depth + 1);
    }
    if (map.size() > 0) break_line(depth);
    out_ += '}';
    order_.resize(first);
  }

  void break_line(int depth) {
    if (step_ > 0) out_.append(1, '\n').append(step_ * depth, ' ');
  }

  int step_;
  std::string out_;
  std::vector<const Member*> order_;  // The sorted members of each map that is open.
};

}  // namespace

std::string to_json(Value value) { return JsonWriter(0).finish(value, 0); }

std::string to_indented_json(Value value, int depth, int step) {
  return JsonWriter(step).finish(value, depth);
}

std::string format_real(double number) {
  const double size = std::abs(number);
  const auto format =
      size == 0 || (size >= 1e-6 && size < 1e15) ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text = shortest_digits(number, format);
  if (size >= 1e15 && size < 1e21) {
    // to_chars would give every exact digit here; kubectl fills up the shortest ones with zeros.
    const auto [mantissa, exponent] = cut(text, 'e');
    const std::size_t whole = parse_integer(exponent).value_or(0) + (number < 0 ? 2 : 1);
    std::string digits(mantissa);
    std::erase(digits, '.');
    return digits.size() > whole ? digits.insert(whole, ".") : digits.append(whole - digits.size(), '0');
  }
  replace_all(text, "e-0", "e-");
  return text;
}

}  // namespace kfast
