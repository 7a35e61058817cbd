#include "value/yaml_scalar.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/digits.h"
#include "base/encoding.h"
#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

using RealLimits = std::numeric_limits<double>;

Value yaml_word(std::string_view text) {
  if (text == "true" || text == "false") return Value::of_bool(text == "true");
  if (is_one_of(text, {"y", "Y", "yes", "Yes", "YES", "True", "TRUE", "on", "On", "ON"}))
    return Value::of_bool(true);
  if (is_one_of(text, {"n", "N", "no", "No", "NO", "False", "FALSE", "off", "Off", "OFF"})) {
    return Value::of_bool(false);
  }
  return is_one_of(text, {"~", "null", "Null", "NULL"}) ? Value::null() : Value();
}

Value yaml_integer(std::string_view text) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const bool negative = text.starts_with('-');
  if (has_sign) text.remove_prefix(1);
  int base = 10;
  if (text.size() > 1 && text[0] == '0') {
    const char letter = static_cast<char>(text[1] | 0x20);
    base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
    text.remove_prefix(base != 8 || letter == 'o' ? 2 : 1);
  }
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size, base);
  if (error != std::errc() || end != text.end()) return {};
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (size <= kLargest + (negative ? 1 : 0))
    return Value::of_integer(static_cast<std::int64_t>(negative ? -size : size));
  return has_sign ? Value() : Value::of_real(static_cast<double>(size));
}

Value yaml_real(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  // from_chars would also take "inf" and "nan".
  if (text.empty() || !(is_digit(text.back()) || text.back() == '.')) return {};
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (end != text.end()) return {};
  // Too small is zero, but too large stays a string.
  const bool is_tiny = contains(text, "e-") || contains(text, "E-");
  return error == std::errc() || is_tiny ? Value::of_real(number) : Value();
}

// After a leading dot an underscore counts only between two digits.
bool has_stray_underscore(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '_' && !(is_digit(text[i - 1]) && i + 1 < text.size() && is_digit(text[i + 1])))
      return true;
  }
  return false;
}

Value yaml_number(std::string_view text) {
  if (!is_digit(text[0])) {
    if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return Value::of_real(RealLimits::quiet_NaN());
    if (is_one_of(text.substr(text[0] == '.' ? 0 : 1), {".inf", ".Inf", ".INF"})) {
      return Value::of_real(text[0] == '-' ? -RealLimits::infinity() : RealLimits::infinity());
    }
    if (text[0] == '.' && has_stray_underscore(text)) return {};
  }
  std::string without_underscores;
  if (std::ranges::find(text, '_') != text.end()) {
    std::erase(without_underscores.assign(text), '_');
    text = without_underscores;
  }
  const Value integer = yaml_integer(text);
  return integer.exists() ? integer : yaml_real(text);
}

// kubectl gives a key that is a real the digits of a 32-bit float.
std::string real_as_key(double number) {
  const auto narrow = static_cast<float>(number);
  if (std::isnan(narrow)) return ".nan";
  if (std::isinf(narrow)) return narrow < 0 ? "-.inf" : ".inf";
  return general_digits(narrow);
}

bool is_written_as_integer(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return yaml_integer(digits).exists();
}

}  // namespace

Value resolve_plain_scalar(std::string_view text) {
  if (text.empty()) return Value::null();
  if (!may_be_typed(text)) return Value::of_string(text);
  const Value typed = is_letter(text[0]) || text[0] == '~' ? yaml_word(text) : yaml_number(text);
  return typed.exists() ? typed : Value::of_string(text);
}

Result<Value> resolve_tagged_scalar(std::string_view tag, std::string_view text, Arena& arena) {
  constexpr std::string_view kStandard = "tag:yaml.org,2002:";
  const std::string_view name = tag.starts_with(kStandard) ? tag.substr(kStandard.size()) : "";
  if (name == "binary") {
    const auto bytes = decode_base64(text);
    if (!bytes) return fail("the value after !!binary is not base64");
    return Value::of_string(arena.copy(repaired_utf8(*bytes)));
  }
  if (!is_one_of(name, {"null", "bool", "int", "float"})) return Value::of_string(text);
  const Value value = resolve_plain_scalar(text);
  const bool fits = name == "null"   ? value.is_null()
                    : name == "bool" ? value.is_bool()
                                     : value.is_number() && (name == "float" || is_written_as_integer(text));
  if (!fits) return fail("the value does not fit its tag !!{}", name);
  return value;
}

Result<Value> scalar_as_key(Value scalar, std::string_view text, Arena& arena) {
  if (scalar.is_string()) return scalar;
  if (scalar.is_bool()) return Value::of_string(scalar.is_true() ? "true" : "false");
  if (!scalar.is_number()) return fail("a key cannot be {}", describe(scalar.type()));
  if (!is_written_as_integer(text)) return Value::of_string(arena.copy(real_as_key(scalar.number())));
  if (!scalar.is_integer()) return fail("this key is too large a number; put it in quotes");
  return Value::of_string(arena.copy(std::to_string(scalar.integer())));
}

}  // namespace kfast
