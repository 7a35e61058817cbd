#include "validate/custom/numbers.h"

#include <fmt/core.h>

#include <cmath>
#include <compare>

#include "value/json_writer.h"

namespace kfast::custom {
namespace {

// For an integer the server cuts the fraction off a bound or a factor. What it makes of one beyond
// 64 bits depends on its processor.
std::optional<std::int64_t> truncated(double number) {
  constexpr double kBeyondIntegers = 0x1p63;
  return std::abs(number) < kBeyondIntegers ? std::optional(static_cast<std::int64_t>(number)) : std::nullopt;
}

std::partial_ordering compare_to_bound(Value number, double bound) {
  if (!number.is_integer()) return number.number() <=> bound;
  const std::optional<std::int64_t> whole = truncated(bound);
  if (!whole) return std::partial_ordering::unordered;
  return number.integer() <=> *whole;
}

bool is_multiple(Value number, double factor) {
  if (number.is_integer()) {
    const std::int64_t whole = truncated(factor).value_or(1);
    return whole > 0 && number.integer() % whole == 0;
  }
  return factor > 0 && is_nearly_whole(factor < 1 ? 1 / factor * number.number() : number.number() / factor);
}

std::string demand_with(std::string_view words, double operand, Value number) {
  if (!number.is_integer() || std::trunc(operand) == operand)
    return fmt::format("{} {}", words, format_real(operand));
  return fmt::format("{} {}, which for a whole number the server cuts to {}", words, format_real(operand),
                     truncated(operand).value_or(0));
}

bool fits_format(double number, const Schema& schema) {
  constexpr double kBeyondFloats = 0x1.ffffffp127;
  if (schema.type == Schema::Type::number)
    return schema.format != "float" || std::abs(number) < kBeyondFloats;
  return schema.type != Schema::Type::integer || schema.format != "int32" ||
         (number >= INT32_MIN && number <= INT32_MAX && std::trunc(number) == number);
}

}  // namespace

std::string beyond_format(Value number, const Schema& schema) {
  if (!fits_format(number.number(), schema))
    return fmt::format("{} is beyond the format {}", to_json(number), schema.format);
  if (schema.constraints == nullptr) return {};
  const Constraints& limits = *schema.constraints;
  for (const std::optional<double> limit : {limits.minimum, limits.maximum, limits.multiple_of}) {
    if (limit && !fits_format(*limit, schema)) {
      return fmt::format("takes no value, since the schema's limit {} is beyond its format {}",
                         format_real(*limit), schema.format);
    }
  }
  return {};
}

bool is_nearly_whole(double number) {
  constexpr double kLargestExact = 0x1p53 - 1;
  constexpr double kTolerance = 1e-9;
  const double whole = std::round(number);
  return std::abs(number) <= kLargestExact &&
         std::abs(number - whole) <= kTolerance * (std::abs(number) + std::abs(whole));
}

std::string unmet_demand(Value number, const Constraints& constraints) {
  if (const std::optional<double> bound = constraints.minimum) {
    const std::partial_ordering order = compare_to_bound(number, *bound);
    if (constraints.excludes_minimum && std::is_lteq(order)) return demand_with("more than", *bound, number);
    if (std::is_lt(order)) return demand_with("at least", *bound, number);
  }
  if (const std::optional<double> bound = constraints.maximum) {
    const std::partial_ordering order = compare_to_bound(number, *bound);
    if (constraints.excludes_maximum && std::is_gteq(order)) return demand_with("less than", *bound, number);
    if (std::is_gt(order)) return demand_with("at most", *bound, number);
  }
  const std::optional<double> factor = constraints.multiple_of;
  return factor && !is_multiple(number, *factor) ? demand_with("a multiple of", *factor, number) : "";
}

}  // namespace kfast::custom
