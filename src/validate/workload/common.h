#pragma once

#include <initializer_list>
#include <optional>

#include "validate/rules.h"

namespace kfast::rules::workload {

void check_not_negative(const Field& map, std::initializer_list<std::string_view> keys);

/// A number of pods or a percentage of them. Gives its figure, or nothing if it is unset or wrong.
std::optional<std::int64_t> check_pod_count(const Field& count, bool may_exceed_all = false);

/// The `selector` of a controller's spec: there, sound, and true of the template's labels.
void check_template_selector(const Field& spec);

/// The pods of most controllers must run until they are replaced.
void check_runs_forever(const Field& pod_spec);

/// What a Job and a CronJob's template share. Only a Job itself gets defaults.
void check_job_spec(const Field& spec, const Subject& owner, bool is_job);

}  // namespace kfast::rules::workload
