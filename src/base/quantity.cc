#include "base/quantity.h"

#include <array>
#include <limits>

#include "base/scan.h"
#include "base/text.h"

namespace kfast {
namespace {

using Nanos = Quantity::Nanos;
constexpr std::int64_t kQuintillion = 1'000'000'000'000'000'000;
constexpr Nanos kLargestNanos = Nanos{kQuintillion} * kQuintillion;

constexpr std::array<std::int64_t, 19> kPowersOfTen = [] {
  std::array<std::int64_t, 19> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

struct Scale {
  Quantity::Notation notation;
  std::int64_t power_of_ten = 0;
  int power_of_two = 0;
};

std::optional<Scale> scale_of(std::string_view suffix) {
  using enum Quantity::Notation;
  if (suffix.empty()) return Scale{decimal};
  if (suffix.size() == 1) {
    const std::size_t step = std::string_view("num kMGTPE").find(suffix[0]);
    if (step == std::string_view::npos || suffix[0] == ' ') return std::nullopt;
    return Scale{decimal, 3 * static_cast<std::int64_t>(step) - 9};
  }
  if (suffix.size() == 2 && suffix[1] == 'i') {
    const std::size_t step = std::string_view("KMGTPE").find(suffix[0]);
    if (step == std::string_view::npos) return std::nullopt;
    return Scale{binary, 0, 10 * static_cast<int>(step + 1)};
  }
  const auto power = suffix[0] == 'e' || suffix[0] == 'E' ? parse_integer(suffix.substr(1)) : std::nullopt;
  if (!power) return std::nullopt;
  return Scale{exponent, static_cast<std::int32_t>(*power)};
}

// whole.fraction times the scale, in billionths, rounded up.
Nanos scaled_nanos(std::string_view whole, std::string_view fraction, const Scale& scale) {
  const auto size = static_cast<std::int64_t>(whole.size() + fraction.size());
  // Nearly all amounts are short whole numbers, for which 64 bits do until the last step.
  if (fraction.empty() && size <= 9 && scale.power_of_ten >= -9 && scale.power_of_ten <= 9) {
    std::int64_t number = 0;
    for (const char c : whole) number = number * 10 + (c - '0');
    return std::min((Nanos{number} * kPowersOfTen[scale.power_of_ten + 9]) << scale.power_of_two,
                    kLargestNanos);
  }
  const auto digit = [&](std::int64_t index) {
    if (index < 0 || index >= size) return 0;
    const auto at = static_cast<std::size_t>(index);
    return (at < whole.size() ? whole[at] : fraction[at - whole.size()]) - '0';
  };
  const std::int64_t point = static_cast<std::int64_t>(whole.size()) + scale.power_of_ten + 9;
  Nanos nanos = 0;
  for (std::int64_t i = 0; i < point && (i < size || nanos != 0); ++i) {
    nanos = nanos * 10 + digit(i);
    if (nanos >= kLargestNanos >> scale.power_of_two) return kLargestNanos;
  }
  // Long multiplication of the digits below a billionth, from the right.
  std::uint64_t carry = 0;
  bool inexact = false;
  for (std::int64_t i = size - 1; i >= std::max<std::int64_t>(point, 0); --i) {
    carry += static_cast<std::uint64_t>(digit(i)) << scale.power_of_two;
    inexact = inexact || carry % 10 != 0;
    carry /= 10;
  }
  return (nanos << scale.power_of_two) + carry + (inexact ? 1 : 0);
}

}  // namespace

std::optional<Quantity> Quantity::parse(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const bool negative = text[0] == '-';
  if (negative || text[0] == '+') text.remove_prefix(1);
  const std::string_view whole = take_while(text, is_digit);
  const std::string_view fraction = take_prefix(text, ".") ? take_while(text, is_digit) : "";
  const std::optional<Scale> scale = scale_of(text);
  if (!scale) return std::nullopt;
  // The server reads a bare suffix as zero, except at the scales that it cannot hold in 64 bits.
  const bool is_wide = scale->power_of_two >= 50 || scale->power_of_ten < -9;
  if (whole.empty() && fraction.empty() && is_wide) return std::nullopt;
  Nanos nanos = scaled_nanos(whole, fraction, *scale);
  if (scale->notation == Notation::binary) {
    nanos = std::min(nanos, Nanos{std::numeric_limits<std::int64_t>::max()} * kBillion);
  }
  return Quantity(negative ? -nanos : nanos, scale->notation);
}

Quantity Quantity::operator+(Quantity other) const {
  return {std::clamp(nanos_ + other.nanos_, -kLargestNanos, kLargestNanos), notation_};
}

std::int64_t Quantity::divided_by(std::int64_t divisor) const {
  using Limits = std::numeric_limits<std::int64_t>;
  const Nanos rounded = (nanos_ + sign() * (divisor - 1)) / divisor;
  return static_cast<std::int64_t>(std::clamp<Nanos>(rounded, Limits::min(), Limits::max()));
}

}  // namespace kfast
