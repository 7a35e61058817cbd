#pragma once

#include <string>
#include <string_view>

// The names in the IANA time zone database. They are built in, so that a verdict is the same on every
// machine.
namespace kfast::rules::workload {

bool is_time_zone(std::string_view name);

/// The zone that was probably meant, or nothing.
std::string nearest_time_zone(std::string_view name);

}  // namespace kfast::rules::workload
