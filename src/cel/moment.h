#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kfast::cel {

/// What a timestamp holds.
struct Moment {
  std::int64_t seconds = 0;  ///< Since 1970.
  std::int32_t nanos = 0;
  std::int32_t zone = 0;  ///< Seconds east of UTC, as it was written. Only printing heeds it.

  static constexpr std::int64_t kFirstSecond = -62'135'596'800;

  static std::optional<Moment> parse(std::string_view rfc3339);

  /// Within the years 1 to 9999.
  [[nodiscard]] bool is_in_range() const { return seconds >= kFirstSecond && seconds <= 253'402'300'799; }
  [[nodiscard]] std::string to_string() const;
};

/// What a calendar and a clock show.
struct CivilTime {
  int year, month, day, weekday, day_of_year, hour, minute, second;

  /// Sunday and the first of January count as 0.
  static CivilTime at(std::int64_t seconds);
};

/// The nanoseconds in a string whose schema has `format: duration`: `1h30m`, but also `2 weeks` or `1d12h`.
std::optional<std::int64_t> parse_duration_field(std::string_view text);

/// Seconds east of UTC in a zone such as `Europe/Oslo`, if this machine's zone files tell.
std::optional<std::int32_t> zone_offset(std::string_view name, std::int64_t seconds);

}  // namespace kfast::cel
