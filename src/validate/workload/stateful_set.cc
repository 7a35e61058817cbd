#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/pod/pod.h"
#include "validate/volume/kinds.h"
#include "validate/workload/common.h"
#include "validate/workload/kinds.h"

namespace kfast::rules::workload {
namespace {

// Its maxUnavailable is behind a feature gate, and dropped.
void check_stateful_strategy(const Field& strategy) {
  check_one_of(strategy["type"], {"RollingUpdate", "OnDelete"});
  if (strategy["type"].text() == "OnDelete") forbid(strategy["rollingUpdate"], "when type is OnDelete");
  check_at_least(strategy["rollingUpdate"]["partition"], 0);
}

void check_claims_unchanged(const Field& claims, Value old) {
  if (claims.size() != old.size()) return reject_change(claims);
  for (std::size_t i = 0; i < old.size(); ++i) {
    check_members_unchanged(claims.at(i), old.items()[i], {"apiVersion", "kind", "status"});
  }
}

}  // namespace

void check_stateful_set(const Subject& set) {
  const Field spec = set.object["spec"];
  const Field claims = spec["volumeClaimTemplates"];
  check_not_negative(spec, {"replicas", "minReadySeconds"});
  check_at_least(spec["ordinals"]["start"], 0);
  check_one_of(spec["podManagementPolicy"], {"OrderedReady", "Parallel"});
  check_stateful_strategy(spec["updateStrategy"]);
  for (const std::string_view key : {"whenDeleted", "whenScaled"}) {
    check_one_of(spec["persistentVolumeClaimRetentionPolicy"][key], {"Retain", "Delete"});
  }
  check_template_selector(spec);
  check_runs_forever(spec["template"]["spec"]);
  if (has(set, Feature::checked_stateful_pods)) {
    pod::check_template(spec["template"], set, claims.value());
    for (const Field claim : claims.items()) require_text(claim["metadata"]["name"], kDnsLabel);
  } else {
    pod::check_template_metadata(spec["template"], set);
  }
  // What cannot change is not judged again.
  if (set.old.exists()) return;
  if (has(set, Feature::checked_stateful_service_name)) check_text(spec["serviceName"], kDnsLabel);
  if (has(set, Feature::checked_claim_templates)) {
    for (const Field claim : claims.items()) volume::check_claim_template_spec(claim["spec"], set);
  }
}

void check_stateful_set_update(const Subject& set) {
  const Field spec = set.object["spec"];
  const Value old = set.old["spec"];
  check_selector_unchanged(set);
  check_unchanged(spec["serviceName"], old["serviceName"]);
  check_unchanged(spec["podManagementPolicy"], old["podManagementPolicy"], "OrderedReady");
  check_claims_unchanged(spec["volumeClaimTemplates"], old["volumeClaimTemplates"]);
  if (!has(set, Feature::mutable_stateful_history_limit) &&
      spec["revisionHistoryLimit"].integer(10) != old["revisionHistoryLimit"].integer(10)) {
    reject_change(spec["revisionHistoryLimit"]);
  }
}

void check_controller_revision(const Subject& revision) {
  const Field data = revision.object["data"];
  if (!data.is_set()) require(data);
  if (data.is_set() && !data.value().is_map() && has(revision, Feature::checked_revision_data))
    data.reject("must be a map");
  check_at_least(revision.object["revision"], 0);
}

void check_controller_revision_update(const Subject& revision) {
  check_unchanged(revision.object["data"], revision.old["data"]);
}

}  // namespace kfast::rules::workload
