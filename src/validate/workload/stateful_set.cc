#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/pod/pod.h"
#include "validate/volume/kinds.h"
#include "validate/workload/common.h"
#include "validate/workload/kinds.h"

namespace kfast::rules::workload {
namespace {

void check_stateful_strategy(const Field& strategy, const Subject& set) {
  const Field type = strategy["type"];
  const Field rolling = strategy["rollingUpdate"];
  if (!(has(set, "StatefulSetRecreateStrategy")
            ? check_one_of(type, {"RollingUpdate", "OnDelete", "Recreate"})
            : check_one_of(type, {"RollingUpdate", "OnDelete"}))) {
    return;
  }
  if (type.text_or("RollingUpdate") != "RollingUpdate") {
    forbid(rolling, "unless type is RollingUpdate");
    return;
  }
  check_at_least(rolling["partition"], 0);
  const Field unavailable = rolling["maxUnavailable"];
  if (is_kept(unavailable, set, "MaxUnavailableStatefulSet") && check_pod_count(unavailable) == 0)
    unavailable.reject("cannot be 0");
}

void check_stateful_template(const Field& spec, const Subject& set) {
  const Field claims = spec["volumeClaimTemplates"];
  pod::check_template(spec["template"], set, claims.value());
  for (const Field claim : claims.items()) require_text(claim["metadata"]["name"], kDnsLabel);
}

// The server does not judge the pods of a set that was stored with faulty ones.
bool has_faulty_live_template(const Subject& set) {
  if (!set.old.exists()) return false;
  Problems problems(set.old);
  check_stateful_template(problems.root()["spec"], set);
  return problems.has_errors();
}

void check_claims_unchanged(const Versions& claims, const Changes& changes) {
  if (claims.now.size() != claims.before.size()) return reject_change(claims.now);
  for (std::size_t i = 0; i < claims.now.size(); ++i)
    changes.check_members(claims.at(i), {"apiVersion", "kind"});
}

}  // namespace

void check_stateful_set(const Subject& set) {
  const Field spec = set.object["spec"];
  const Field claims = spec["volumeClaimTemplates"];
  check_not_negative(spec, {"replicas", "minReadySeconds"});
  check_at_least(spec["ordinals"]["start"], 0);
  check_one_of(spec["podManagementPolicy"], {"OrderedReady", "Parallel"});
  check_stateful_strategy(spec["updateStrategy"], set);
  for (const std::string_view key : {"whenDeleted", "whenScaled"}) {
    check_one_of(spec["persistentVolumeClaimRetentionPolicy"][key], {"Retain", "Delete"});
  }
  check_template_selector(spec);
  check_runs_forever(spec["template"]["spec"]);
  if (has(set, Feature::checked_stateful_pods) && !has_faulty_live_template(set)) {
    check_stateful_template(spec, set);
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
  check_claims_unchanged(versions_of(set)["spec"]["volumeClaimTemplates"], Changes(set));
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
