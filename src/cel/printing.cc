#include "cel/printing.h"

#include <array>
#include <charconv>
#include <cmath>

#include "base/digits.h"
#include "base/encoding.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cel/collections.h"
#include "cel/moment.h"

namespace kfast::cel {
namespace {

std::string real_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "+Inf" : "-Inf";
  return general_digits(number);
}

std::string with_thousands_separators(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(number.find('.'), number.size()); at > first + 3;)
    number.insert(at -= 3, ",");
  return number;
}

std::string with_power_of_ten(double number) {
  constexpr auto kRaised =
      std::to_array<std::string_view>({"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});
  const std::string scientific = fmt::format("{:e}", number);
  const auto [digits, power] = cut(scientific, 'e');
  std::string text = fmt::format("{}×10{}", digits, power[0] == '-' ? "⁻" : "");
  for (const char digit : power.substr(1)) text += kRaised[digit - '0'];
  return text;
}

std::string in_base(char verb, const Datum& value) {
  if (value.is(Kind::string) || value.is(Kind::bytes)) return encode_hex(value.text());
  const bool is_negative = value.is(Kind::integer) && value.integer() < 0;
  const std::uint64_t size = is_negative ? 0 - value.unsigned_integer() : value.unsigned_integer();
  std::array<char, 64> room{};
  const int base = verb == 'b' ? 2 : verb == 'o' ? 8 : verb == 'd' ? 10 : 16;
  char* end = std::to_chars(room.data(), room.data() + room.size(), size, base).ptr;
  return std::string(is_negative ? "-" : "").append(room.data(), end);
}

class Printer {
 public:
  explicit Printer(Workspace& workspace) : workspace_(workspace) {}

  std::string clause(const Clause& clause, const Datum& value) {
    if (value.failed()) return give_up(value);
    if (!clause.takes(value.kind())) {
      return give_up(
          workspace_.error(fmt::format("%{} cannot print {}", clause.verb, name_of(value.kind()))));
    }
    if (clause.verb == 's') return whole(value);
    if (clause.verb == 'e' || clause.verb == 'f') return localized(clause, value);
    std::string digits = in_base(clause.verb, value);
    for (char& c : digits) c = clause.verb == 'X' && is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
    return digits;
  }

  std::optional<Datum> failure;

 private:
  std::string give_up(const Datum& why) {
    if (!failure) failure = why;
    return {};
  }

  // The server prints these by the customs of American English.
  std::string localized(const Clause& clause, const Datum& value) {
    const std::int64_t precision = clause.precision.value_or(6);
    if (!value.is(Kind::real) || !std::isfinite(value.real()) || precision > (clause.verb == 'e' ? 6 : 15)) {
      return give_up(Datum::unchecked("format() is given an unusual number"));
    }
    if (clause.verb == 'e') return with_power_of_ten(value.real());
    return with_thousands_separators(fmt::format("{:.{}f}", value.real(), precision));
  }

  std::string whole(const Datum& value) {
    if (value.failed()) return give_up(value);
    if (value.is(Kind::null)) return "null";
    if (value.is(Kind::type)) return std::string(name_of(static_cast<Kind>(value.integer())));
    if (value.is(Kind::list) || (value.is(Kind::map) && !is_object(value))) return aggregate(value);
    std::optional<std::string> text = scalar_text(value);
    if (!text) return give_up(Datum::unchecked("format() is given a value that it may not print"));
    workspace_.spend_bytes(text->size());
    return std::move(*text);
  }

  // Inside a list or map, values are written as literals.
  std::string part(const Datum& value) {
    if (value.is(Kind::real) && std::isfinite(value.real())) return fmt::format("{:.6f}", value.real());
    std::string text = whole(value);
    if (value.is(Kind::string) || value.is(Kind::real)) return quoted(text);
    if (value.is(Kind::bytes)) return "b" + quoted(text);
    if (value.is(Kind::timestamp)) return "timestamp(" + quoted(text) + ")";
    return value.is(Kind::duration) ? "duration(" + quoted(text) + ")" : text;
  }

  std::string aggregate(const Datum& value) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < value.size() && workspace_.spend(2); ++i) {
      if (value.is(Kind::list)) {
        parts.push_back(part(item_at(workspace_, value, i)));
      } else {
        const auto [key, entry] = entry_at(workspace_, value, i);
        parts.push_back(part(key) + ":" + part(entry));
      }
    }
    if (value.is(Kind::list)) return "[" + join(parts, ", ") + "]";
    std::ranges::sort(parts);
    return "{" + join(parts, ", ") + "}";
  }

  Workspace& workspace_;
};

}  // namespace

std::optional<std::string> scalar_text(const Datum& value) {
  switch (value.kind()) {
    case Kind::boolean:
      return value.is_true() ? "true" : "false";
    case Kind::integer:
    case Kind::unsigned_integer:
      return in_base('d', value);
    case Kind::real:
      return real_text(value.real());
    case Kind::string:
      return std::string(value.text());
    case Kind::bytes:
      if (find_invalid_utf8(value.text()) != std::string_view::npos) return std::nullopt;
      return std::string(value.text());
    case Kind::timestamp:
      return value.unbox<Moment>().to_string();
    case Kind::duration: {
      const auto [seconds, nanos] = std::lldiv(value.integer(), 1'000'000'000);
      return shortest_digits(static_cast<double>(seconds) + static_cast<double>(nanos) / 1e9,
                             std::chars_format::fixed) +
             "s";
    }
    default:
      return std::nullopt;
  }
}

std::string quoted(std::string_view text) {
  constexpr std::string_view kSpecial = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view kLetters = "abfnrtv\\\"";
  std::string result = "\"";
  for (const char c : text) {
    const std::size_t special = kSpecial.find(c);
    if (special != std::string_view::npos) result += '\\';
    result += special == std::string_view::npos ? c : kLetters[special];
  }
  return result + '"';
}

bool Clause::takes(Kind kind) const {
  const bool is_whole = kind == Kind::integer || kind == Kind::unsigned_integer;
  if (verb == 's') return kind <= Kind::type;
  if (verb == 'e' || verb == 'f') return kind == Kind::real || kind == Kind::string;
  if (verb == 'x' || verb == 'X') return is_whole || kind == Kind::string || kind == Kind::bytes;
  return is_whole || (verb == 'b' && kind == Kind::boolean);
}

Result<std::vector<Clause>> parse_template(std::string_view text) {
  std::vector<Clause> clauses(1);
  while (!text.empty()) {
    Clause& clause = clauses.back();
    if (text[0] != '%' || text.starts_with("%%")) {
      clause.before += text[0];
      text.remove_prefix(text[0] == '%' ? 2 : 1);
      continue;
    }
    text.remove_prefix(1);
    if (take_prefix(text, ".")) {
      clause.precision = parse_integer(take_while(text, is_digit));
      if (!clause.precision) return fail("the template has no precision after '%.'");
    }
    if (text.empty() || !contains("sdfebxXo", text.substr(0, 1))) {
      return fail("after '%' the template needs one of s, d, f, e, b, x, X, o and %");
    }
    clause.verb = text[0];
    text.remove_prefix(1);
    clauses.emplace_back();
  }
  return clauses;
}

Datum fill_template(Workspace& workspace, std::string_view text, const Datum& values) {
  workspace.spend(text.size());
  const Result<std::vector<Clause>> clauses = parse_template(text);
  if (!clauses) return workspace.error(clauses.error().message);
  if (clauses->size() - 1 > values.size()) return Datum::error("the template needs more values");
  Printer printer(workspace);
  std::string filled;
  for (std::size_t i = 0; i < clauses->size(); ++i) {
    const Clause& clause = (*clauses)[i];
    filled += clause.before;
    const std::string printed = clause.verb == 0 ? "" : printer.clause(clause, item_at(workspace, values, i));
    if (!workspace.spend_bytes(printed.size())) return Workspace::over_budget();
    filled += printed;
  }
  return printer.failure ? *printer.failure : workspace.string(filled);
}

}  // namespace kfast::cel
