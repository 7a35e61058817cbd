#include "base/text.h"
#include "validate/addresses.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/pod/pod.h"

namespace kfast::rules::cluster {
namespace {

// Zero for a name that is not one of the server's own classes.
std::int64_t system_priority(std::string_view name) {
  return name == "system-node-critical"      ? 2'000'001'000
         : name == "system-cluster-critical" ? 2'000'000'000
                                             : 0;
}

// If a Node's two fields disagree, the server goes by podCIDR alone.
bool has_list_of_ranges(const Field& spec) {
  const Field ranges = spec["podCIDRs"];
  return !ranges.is_empty() && spec["podCIDR"].text_or(ranges.at(0).text()) == ranges.at(0).text();
}

}  // namespace

void check_priority_class(const Subject& priority) {
  const Field metadata = priority.object["metadata"];
  const Field name = metadata["name"].is_empty() ? metadata["generateName"] : metadata["name"];
  const Field value = priority.object["value"];
  check_one_of_if_set(priority.object["preemptionPolicy"], {"PreemptLowerPriority", "Never"});
  if (!name.text().starts_with("system-")) {
    if (value.integer() > 1'000'000'000)
      value.reject("may be at most 1000000000; higher values are the system's");
  } else if (const std::int64_t fixed = system_priority(name.text()); fixed == 0) {
    name.reject("may not start with system-");
  } else if (value.integer() != fixed || priority.object["globalDefault"].is_true()) {
    value.reject("must be {} in this class, which cannot be the global default", fixed);
  }
}

void check_priority_class_update(const Subject& priority) {
  check_unchanged(priority.object["value"], priority.old["value"]);
  check_unchanged(priority.object["preemptionPolicy"], priority.old["preemptionPolicy"],
                  "PreemptLowerPriority");
}

void check_runtime_class(const Subject& runtime) {
  require_text(runtime.object["handler"], kDnsLabel);
  const Field scheduling = runtime.object["scheduling"];
  check_labels(scheduling["nodeSelector"]);
  check_unique(scheduling["tolerations"], "key, operator, value and effect",
               [](Value one) { return std::optional(pod::toleration_identity(one)); });
  pod::check_tolerations(scheduling["tolerations"]);
  pod::check_overhead(runtime.object["overhead"]["podFixed"]);
}

void check_runtime_class_update(const Subject& runtime) {
  check_unchanged(runtime.object["handler"], runtime.old["handler"]);
}

void check_node(const Subject& node) {
  const Field spec = node.object["spec"];
  for (const Field taint : spec["taints"].items()) {
    require_text(taint["key"], kQualifiedName);
    check_text(taint["value"], kLabelValue);
    if (require(taint["effect"]))
      check_one_of(taint["effect"], {"NoSchedule", "PreferNoSchedule", "NoExecute"});
  }
  check_unique(spec["taints"], "key and effect", [](Value taint) {
    return std::optional(Identity{{taint["key"].text(), taint["effect"].text()}});
  });
  if (!has_list_of_ranges(spec)) {
    if (!spec["podCIDR"].is_empty()) check_ip_range(spec["podCIDR"], spec["podCIDR"].text(), node);
    return;
  }
  for (const Field range : spec["podCIDRs"].items()) check_ip_range(range, range.text(), node);
  check_one_per_family(spec["podCIDRs"]);
}

void check_node_update(const Subject& node) {
  const Field spec = node.object["spec"];
  const Value old = node.old["spec"];
  check_unchanged(spec["externalID"], old["externalID"]);
  if (!old["providerID"].text().empty()) check_unchanged(spec["providerID"], old["providerID"]);
  if (old["podCIDRs"].size() == 0) return;
  if (has_list_of_ranges(spec)) return check_unchanged(spec["podCIDRs"], old["podCIDRs"]);
  check_unchanged(spec["podCIDR"], old["podCIDR"]);
  if (old["podCIDRs"].size() > 1) reject_change(spec["podCIDRs"]);
}

}  // namespace kfast::rules::cluster
