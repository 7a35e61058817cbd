#include "base/time.h"

#include <cmath>
#include <limits>

#include "base/scan.h"
#include "base/text.h"

namespace kfast {
namespace {

std::optional<std::int64_t> nanoseconds_in(std::string_view unit) {
  if (unit == "ns") return 1;
  if (is_one_of(unit, {"us", "\u00b5s", "\u03bcs"})) return 1'000;
  if (unit == "ms") return 1'000'000;
  if (unit == "s") return 1'000'000'000;
  if (unit == "m") return 60'000'000'000;
  if (unit == "h") return 3'600'000'000'000;
  return std::nullopt;
}

// Whether `text` starts like `pattern`, in which 9 stands for any digit.
bool starts_like(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::equal(pattern.begin(), pattern.end(), text.begin(),
                    [](char wanted, char c) { return wanted == '9' ? is_digit(c) : c == wanted; });
}

int number_at(std::string_view text, std::size_t start, std::size_t size) {
  return static_cast<int>(parse_integer(text.substr(start, size)).value_or(0));
}

}  // namespace

std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return std::chrono::nanoseconds(0);
  if (text.empty()) return std::nullopt;
  constexpr std::string_view kNumeric = "0123456789.";
  long double total = 0;
  while (!text.empty()) {
    const std::string_view number = take_all_of(text, kNumeric);
    const std::string_view unit = take_until(text, kNumeric);
    const auto [whole, fraction] = cut(number, '.');
    const auto scale = nanoseconds_in(unit);
    const auto units = whole.empty() ? 0 : parse_integer(whole);
    if (!scale || !units || (whole.empty() && fraction.empty()) || contains(fraction, "."))
      return std::nullopt;
    const std::string_view digits = fraction.substr(0, 18);
    const long double part = static_cast<long double>(parse_integer(digits).value_or(0)) * *scale;
    total += static_cast<long double>(*units) * *scale + std::floor(part / std::pow(10.0L, digits.size()));
  }
  using Limits = std::numeric_limits<std::int64_t>;
  if (negative) total = -total;
  if (total > Limits::max() || total < Limits::min()) return std::nullopt;
  return std::chrono::nanoseconds(static_cast<std::int64_t>(total));
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  using namespace std::chrono;
  constexpr std::string_view kShape = "9999-99-99T99:99:99";
  // The server takes an hour of one digit too.
  if (starts_like(text, "9999-99-99T9:")) return parse_timestamp(std::string(text).insert(11, "0"));
  if (!starts_like(text, kShape)) return std::nullopt;
  const year_month_day date{year(number_at(text, 0, 4)), month(number_at(text, 5, 2)),
                            day(number_at(text, 8, 2))};
  const hours hour(number_at(text, 11, 2));
  const minutes minute(number_at(text, 14, 2));
  const seconds second(number_at(text, 17, 2));
  if (!date.ok() || hour > 23h || minute > 59min || second > 59s) return std::nullopt;
  Timestamp time{sys_days(date) + hour + minute + second};
  text.remove_prefix(kShape.size());
  if (starts_like(text, ".9") || starts_like(text, ",9")) {
    text.remove_prefix(1);
    std::string digits(take_while(text, is_digit));
    digits.resize(9, '0');
    time.fraction = nanoseconds(number_at(digits, 0, 9));
  }
  if (text == "Z") return time;
  if (text.size() != 6 || !(starts_like(text, "+99:99") || starts_like(text, "-99:99"))) return std::nullopt;
  if (number_at(text, 1, 2) > 24 || number_at(text, 4, 2) > 60) return std::nullopt;
  const minutes zone(number_at(text, 1, 2) * 60 + number_at(text, 4, 2));
  time.seconds += text[0] == '-' ? zone : -zone;
  return time;
}

}  // namespace kfast
