#pragma once

#include <string>
#include <string_view>

namespace kfast::rules::workload {

/// What is wrong with a CronJob's schedule, or nothing.
std::string schedule_fault(std::string_view schedule);

}  // namespace kfast::rules::workload
