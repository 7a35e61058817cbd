#include "validate/workload/common.h"

#include "base/text.h"
#include "validate/metadata.h"

namespace kfast::rules::workload {

void check_not_negative(const Field& map, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) check_at_least(map[key], 0);
}

std::optional<std::int64_t> check_pod_count(const Field& count, bool may_exceed_all) {
  if (!count.value().is_string()) {
    return count.is_set() && check_at_least(count, 0) ? std::optional(count.integer()) : std::nullopt;
  }
  const std::string_view text = count.text();
  if (text.size() < 2 || !text.ends_with('%') || !std::all_of(text.begin(), text.end() - 1, is_digit)) {
    count.reject("must be a number without quotes, or a percentage such as 25%");
    return std::nullopt;
  }
  const std::optional<std::int64_t> percent = parse_integer(text.substr(0, text.size() - 1));
  if (!may_exceed_all && (!percent || *percent > 100)) count.reject("may be at most 100%");
  return percent;
}

void check_template_selector(const Field& spec) {
  const Field selector = spec["selector"];
  if (!require(selector)) return;
  if (selector["matchLabels"].is_empty() && selector["matchExpressions"].is_empty()) {
    return selector.reject("needs matchLabels or matchExpressions");
  }
  check_label_selector(selector);
  const Field labels = spec["template"]["metadata"]["labels"];
  if (!selects(selector.value(), labels.value())) labels.reject("must match spec.selector");
}

void check_runs_forever(const Field& pod_spec) {
  const Field policy = pod_spec["restartPolicy"];
  if (is_one_of(policy.text(), {"OnFailure", "Never"}))
    policy.reject("must be Always, except in a Job or a Pod");
  forbid(pod_spec["activeDeadlineSeconds"], "except in a Job or a Pod");
}

}  // namespace kfast::rules::workload
