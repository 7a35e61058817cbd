#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace kfast {

using Clock = std::chrono::steady_clock;

/// A duration as kubectl and the server write it, such as `1h30m` or `1.5s`.
std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);

struct Timestamp {
  std::chrono::sys_seconds seconds;
  std::chrono::nanoseconds fraction{};
};

/// An RFC 3339 time, such as `2030-01-02T03:04:05.6+01:00`.
std::optional<Timestamp> parse_timestamp(std::string_view text);

}  // namespace kfast
