#include "validate/custom/formats.h"

#include <array>

#include "base/pieces.h"
#include "base/text.h"
#include "base/time.h"
#include "base/utf8.h"
#include "cel/formats.h"
#include "cel/pattern.h"
#include "cel/url.h"
#include "validate/addresses.h"

namespace kfast::custom {
namespace {

bool is_hexadecimal(std::string_view text) { return std::ranges::all_of(text, is_hex_digit); }

std::string without(std::string_view text, bool (*is_unwanted)(char)) {
  std::string rest(text);
  std::erase_if(rest, is_unwanted);
  return rest;
}

std::string without_dashes(std::string_view text) {
  return without(text, [](char c) { return c == '-'; });
}

// Any letter or symbol of Unicode may stand in a host name. Here all that is not ASCII passes.
bool is_host_letter(char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; }
bool is_host_character(char c) { return is_host_letter(c) || is_digit(c) || contains("$+<=>^`|~", {&c, 1}); }

bool is_host_label(std::string_view label) {
  return !label.empty() && label.size() <= 63 && !label.starts_with('-') && !label.ends_with('-') &&
         std::ranges::all_of(label, [](char c) { return c == '-' || is_host_character(c); });
}

bool is_host_name(std::string_view text) {
  if (text.empty() || text.size() > 255) return false;
  const std::size_t last_dot = text.rfind('.');
  if (last_dot == std::string_view::npos) {
    // A name without dots may have a dash only as its second character.
    std::string_view rest = text.substr(decode_utf8(text).size);
    if (rest.starts_with('-')) rest.remove_prefix(1);
    return text.size() <= 63 && is_host_character(text[0]) && std::ranges::all_of(rest, is_host_character);
  }
  for (const std::string_view label : Pieces(text, '.')) {
    if (!is_host_label(label)) return false;
  }
  const std::string_view top = text.substr(last_dot + 1);
  return count_characters(top) > 1 && std::ranges::all_of(top, is_host_letter);
}

bool is_mac_address(std::string_view text) {
  const char separator = contains(text, ":") ? ':' : contains(text, "-") ? '-' : '.';
  std::size_t digits = 0;
  for (const std::string_view group : Pieces(text, separator)) {
    if (group.size() != (separator == '.' ? 4 : 2) || !is_hexadecimal(group)) return false;
    digits += group.size();
  }
  return digits == 12 || digits == 16 || digits == 40;
}

template <char kVersion>
bool is_uuid_of_version(std::string_view text) {
  if (!cel::fits_uuid(text)) return false;
  const std::string digits = without_dashes(text);
  return digits[12] == kVersion && (kVersion == '3' || contains("89abAB", {&digits[16], 1}));
}

template <std::size_t kDigits>
bool is_isbn(std::string_view text) {
  const std::string digits = without(text, [](char c) { return c == '-' || (is_space(c) && c != '\v'); });
  if (digits.size() != kDigits) return false;
  std::size_t sum = 0;
  for (std::size_t i = 0; i < kDigits; ++i) {
    const bool is_ten = kDigits == 10 && i == 9 && digits[i] == 'X';
    if (!is_ten && !is_digit(digits[i])) return false;
    sum += (is_ten ? 10 : digits[i] - '0') * (kDigits == 10 ? i + 1 : 1 + 2 * (i % 2));
  }
  return sum % (kDigits == 10 ? 11 : 10) == 0;
}

bool is_card_number(std::string_view text) {
  struct Issuer {
    std::string_view first, last;
    std::size_t digits;
  };
  constexpr Issuer kIssuers[] = {
      {"4", "4", 13},   {"4", "4", 16},       {"51", "55", 16},    {"6011", "6011", 16}, {"65", "65", 16},
      {"34", "34", 15}, {"37", "37", 15},     {"300", "305", 14},  {"36", "36", 14},     {"38", "38", 14},
      {"35", "35", 16}, {"2131", "2131", 15}, {"1800", "1800", 15}};
  const std::string digits = without(text, [](char c) { return !is_digit(c); });
  int luhn_sum = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const int weighted = (digits[i] - '0') * ((digits.size() - i) % 2 == 0 ? 2 : 1);
    luhn_sum += weighted / 10 + weighted % 10;
  }
  return luhn_sum % 10 == 0 && std::ranges::any_of(kIssuers, [&](const Issuer& issuer) {
           const std::string_view start = std::string_view(digits).substr(0, issuer.first.size());
           return digits.size() == issuer.digits && start >= issuer.first && start <= issuer.last;
         });
}

bool is_social_security_number(std::string_view text) {
  static const cel::Pattern kShape(R"(^\d\d\d[ -]\d\d[ -]\d\d\d\d$)");
  return kShape.is_found_in(text);
}

bool is_hex_colour(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  return (text.size() == 3 || text.size() == 6) && is_hexadecimal(text);
}

bool is_rgb_colour(std::string_view text) {
  if (!text.starts_with("rgb(") || !text.ends_with(')')) return false;
  const std::vector<std::string_view> parts = split(text.substr(4, text.size() - 5), ',');
  return parts.size() == 3 && std::ranges::all_of(parts, [](std::string_view part) {
           const std::int64_t level = parse_integer(trim(part)).value_or(-1);
           return level >= 0 && level <= UINT8_MAX && std::to_string(level) == trim(part);
         });
}

// Besides `1h30m`, the server takes any text in which a number stands before a unit, such as `3 days`.
bool is_duration_format(std::string_view text) {
  static const cel::Pattern kWithUnit(
      R"((?i)\d\s*((nano|micro|milli|sec|min|hour|day|week)|([nuµm]?s|[mhdw]|hr|wk)($|[^a-zµ])))");
  return parse_duration(text) || kWithUnit.is_found_in(text);
}

struct NamedRule {
  std::string_view name;
  rules::TextRule rule;
};

constexpr auto kFormats = std::to_array<NamedRule>({
    {"datetime", {cel::fits_date_time, "a time such as 2030-01-02T15:04:05Z"}},
    {"date", {cel::fits_date, "a date such as 2030-01-02"}},
    {"duration", {is_duration_format, "a duration such as 1h30m"}},
    {"byte", {cel::fits_base64, "base64 on one line, and not empty"}},
    {"ipv4",
     {[](std::string_view text) { return contains(text, ".") && rules::kIpAddress.holds(text); },
      "an IPv4 address"}},
    {"ipv6",
     {[](std::string_view text) { return contains(text, ":") && IpAddress::parse(text); },
      "an IPv6 address"}},
    {"cidr", rules::kIpRange},
    {"mac", {is_mac_address, "a MAC address such as 02:00:5e:10:00:01"}},
    {"hostname", {is_host_name, "a host name such as www.example.com"}},
    {"uri",
     {[](std::string_view text) { return cel::fits_uri(text) || cel::has_doubtful_host(text); },
      "a URL or an absolute path"}},
    {"email", {is_email_address, "an email address"}},
    {"uuid", {cel::fits_uuid, "a UUID"}},
    {"uuid3", {is_uuid_of_version<'3'>, "a UUID of version 3"}},
    {"uuid4", {is_uuid_of_version<'4'>, "a UUID of version 4"}},
    {"uuid5", {is_uuid_of_version<'5'>, "a UUID of version 5"}},
    {"bsonobjectid",
     {[](std::string_view text) { return text.size() == 24 && is_hexadecimal(text); },
      "24 hexadecimal digits"}},
    {"isbn", {[](std::string_view text) { return is_isbn<10>(text) || is_isbn<13>(text); }, "an ISBN"}},
    {"isbn10", {is_isbn<10>, "an ISBN of 10 digits"}},
    {"isbn13", {is_isbn<13>, "an ISBN of 13 digits"}},
    {"creditcard", {is_card_number, "the number of a credit card"}},
    {"ssn", {is_social_security_number, "a social security number such as 000-12-3456"}},
    {"hexcolor", {is_hex_colour, "a colour such as #ff8800"}},
    {"rgbcolor", {is_rgb_colour, "a colour such as rgb(255,136,0)"}},
    {"password", {[](std::string_view) { return true; }, "text"}},
});

}  // namespace

const rules::TextRule* find_format(std::string_view name) {
  const std::string plain = without_dashes(name);
  const auto* found = std::ranges::find(kFormats, plain, &NamedRule::name);
  return found == kFormats.end() ? nullptr : &found->rule;
}

}  // namespace kfast::custom
