#include "base/pieces.h"
#include "base/text.h"
#include "validate/features.h"
#include "validate/members.h"
#include "validate/pod/pod.h"
#include "validate/workload/common.h"

namespace kfast::rules::workload {
namespace {

constexpr std::size_t kMostPolicyRules = 20;

bool is_manager_name(std::string_view text) { return text.size() <= 63 && is_domain_and_path(text); }

void check_index_limits(const Field& spec, std::int64_t completions) {
  constexpr std::int64_t kMostIndexes = 100'000;
  constexpr std::int64_t kMostInHugeJob = 10'000;
  const Field failures = spec["maxFailedIndexes"];
  const bool is_huge = completions > kMostIndexes && spec["backoffLimitPerIndex"].is_set();
  const std::int64_t most = is_huge ? kMostInHugeJob : kMostIndexes;
  if (is_huge && !failures.is_set())
    failures.reject(Rule::required_field, "is required with more than {} completions", kMostIndexes);
  if (spec["parallelism"].integer() > most)
    spec["parallelism"].reject("may be at most {} in this Indexed Job", most);
  if (failures.is_set() && failures.integer() > std::min(most, completions)) {
    failures.reject("may be at most {} in this Job", std::min(most, completions));
  }
}

void check_exit_codes(const Field& test, const ItemIndex& containers, const ItemIndex& init_containers) {
  const Field name = test["containerName"];
  if (name.is_set() && !containers.has(name.text()) && !init_containers.has(name.text())) {
    name.reject("names no container of the template");
  }
  if (require(test["operator"])) check_one_of(test["operator"], {"In", "NotIn"});
  if (require(test["values"])) check_most_items(test["values"], 255);
  std::optional<std::int64_t> previous;
  for (const Field code : test["values"].items()) {
    if (code.integer() == 0 && test["operator"].text() == "In")
      code.reject("cannot be 0 with the operator In");
    if (previous >= code.integer()) code.reject("must be more than the code before it");
    previous = code.integer();
  }
}

void check_failure_policy(const Field& spec) {
  const Field rules = spec["podFailurePolicy"]["rules"];
  const Field pod_spec = spec["template"]["spec"];
  const ItemIndex containers(pod_spec["containers"].value());
  const ItemIndex init_containers(pod_spec["initContainers"].value());
  check_most_items(rules, kMostPolicyRules);
  for (const Field rule : rules.items()) {
    const Field action = rule["action"];
    const Field conditions = rule["onPodConditions"];
    if (require(action)) check_one_of(action, {"FailJob", "FailIndex", "Ignore", "Count"});
    if (action.text() == "FailIndex" && !spec["backoffLimitPerIndex"].is_set()) {
      action.reject("can be FailIndex only with backoffLimitPerIndex");
    }
    if (rule["onExitCodes"].is_set() != conditions.is_empty())
      rule.reject(Rule::required_field, "needs either onExitCodes or onPodConditions");
    if (rule["onExitCodes"].is_set()) check_exit_codes(rule["onExitCodes"], containers, init_containers);
    check_most_items(conditions, kMostPolicyRules);
    for (const Field condition : conditions.items()) {
      require_text(condition["type"], kQualifiedName);
      check_one_of(condition["status"], {"True", "False", "Unknown"});
    }
  }
  if (pod_spec["restartPolicy"].text() == "OnFailure") {
    pod_spec["restartPolicy"].reject("must be Never with a podFailurePolicy");
  }
  if (spec["podReplacementPolicy"].text() == "TerminatingOrFailed") {
    spec["podReplacementPolicy"].reject("must be Failed with a podFailurePolicy");
  }
}

// How many indexes a text such as `1,3-5` names. Nothing unless they rise and stay below `completions`.
std::optional<std::int64_t> count_indexes(std::string_view text, std::int64_t completions) {
  std::int64_t count = 0;
  std::int64_t previous = -1;
  if (text.empty()) return count;
  for (const std::string_view interval : Pieces(text, ',')) {
    const auto [from, to] = cut(interval, '-');
    const bool is_range = contains(interval, "-");
    const std::optional<std::int64_t> first = parse_integer(from);
    const std::optional<std::int64_t> last = is_range ? parse_integer(to) : first;
    if (!first || !last || *first <= previous || *last >= completions || (is_range && *last <= *first)) {
      return std::nullopt;
    }
    count += *last - *first + 1;
    previous = *last;
  }
  return count;
}

void check_success_policy(const Field& policy, std::int64_t completions) {
  constexpr std::size_t kLongestIndexes = 64 << 10;
  if (require(policy["rules"])) check_most_items(policy["rules"], kMostPolicyRules);
  for (const Field rule : policy["rules"].items()) {
    const Field indexes = rule["succeededIndexes"];
    const Field count = rule["succeededCount"];
    if (!indexes.is_set() && !count.is_set()) rule.reject("needs succeededIndexes or succeededCount");
    check_most_bytes(indexes, kLongestIndexes);
    const std::optional<std::int64_t> most =
        indexes.is_set() ? count_indexes(indexes.text(), completions) : completions;
    if (most) {
      check_range(count, 0, std::max<std::int64_t>(*most, 0));
    } else {
      indexes.reject("must be rising indexes below {}, such as 0,2-4", completions);
    }
  }
}

void check_completion(const Field& spec, const Subject& owner, bool is_job) {
  const Field success_policy = spec["successPolicy"];
  const bool has_success_policy = is_kept(success_policy, owner, "JobSuccessPolicy");
  check_one_of_if_set(spec["completionMode"], {"NonIndexed", "Indexed"});
  if (!spec["backoffLimitPerIndex"].is_set())
    forbid(spec["maxFailedIndexes"], "without backoffLimitPerIndex");
  if (spec["completionMode"].text() != "Indexed") {
    forbid(spec["backoffLimitPerIndex"], "unless completionMode is Indexed");
    if (has_success_policy) forbid(success_policy, "unless completionMode is Indexed");
    return;
  }
  if (!spec["completions"].is_set() && (!is_job || spec["parallelism"].is_set())) {
    return spec["completions"].reject(Rule::required_field, "is required when completionMode is Indexed");
  }
  check_index_limits(spec, spec["completions"].integer(1));
  if (has_success_policy) check_success_policy(success_policy, spec["completions"].integer(1));
}

}  // namespace

void check_job_spec(const Field& spec, const Subject& owner, bool is_job) {
  check_not_negative(spec, {"parallelism", "completions", "activeDeadlineSeconds", "backoffLimit",
                            "backoffLimitPerIndex", "maxFailedIndexes", "ttlSecondsAfterFinished"});
  check_completion(spec, owner, is_job);
  check_one_of_if_set(spec["podReplacementPolicy"], {"TerminatingOrFailed", "Failed"});
  if (spec["podFailurePolicy"].is_set()) check_failure_policy(spec);
  if (is_kept(spec["managedBy"], owner, "JobManagedBy")) {
    check_text_if_set(spec["managedBy"],
                      {is_manager_name, "a name such as example.com/queue, of at most 63 characters"});
  }
  is_kept(spec["scheduling"], owner, "WorkloadWithJob");
  pod::check_template(spec["template"], owner);
  const Field restart = spec["template"]["spec"]["restartPolicy"];
  if (restart.text_or("Always") == "Always") restart.reject("must be OnFailure or Never in a Job");
}

}  // namespace kfast::rules::workload
