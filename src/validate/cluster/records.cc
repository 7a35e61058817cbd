// Kinds that controllers write far more often than people. These rules are the plainest of the server's.
#include "base/text.h"
#include "validate/changes.h"
#include "validate/cluster/common.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/members.h"

namespace kfast::rules::cluster {

void check_lease(const Subject& lease) {
  check_at_least(lease.object["spec"]["leaseDurationSeconds"], 1);
  check_at_least(lease.object["spec"]["leaseTransitions"], 0);
}

void check_event(const Subject& event) {
  // Events made through the core group are held to less, and can be updated through this one.
  if (event.old.exists()) return;
  require(event.object["eventTime"]);
  if (require(event.object["type"])) check_one_of(event.object["type"], {"Normal", "Warning"});
  require_text(event.object["reportingController"], kQualifiedName);
  for (const std::string_view key : {"reportingInstance", "action", "reason"}) {
    require(event.object[key]);
    check_most_bytes(event.object[key], 128);
  }
  check_most_bytes(event.object["note"], 1024);
  for (const auto [key, field] : event.object.entries()) {
    if (key.starts_with("deprecated") && !is_equivalent(field.value(), {})) forbid(field, "in a new Event");
  }
  const Field series = event.object["series"];
  if (series.is_set() && require(series["count"])) check_at_least(series["count"], 2);
  if (series.is_set()) require(series["lastObservedTime"]);
}

void check_csi_node(const Subject& node) {
  const Field drivers = node.object["spec"]["drivers"];
  check_unique(drivers, "name");
  for (const Field driver : drivers.items()) {
    require_text(driver["name"], kDriverName);
    if (require(driver["nodeID"])) check_most_bytes(driver["nodeID"], 256);
    check_at_least(driver["allocatable"]["count"], 0);
    check_unique(driver["topologyKeys"]);
    for (const Field key : driver["topologyKeys"].items()) require_text(key, kQualifiedName);
  }
}

void check_csi_node_update(const Subject& node) {
  const ItemIndex old_drivers(node.old["spec"]["drivers"]);
  for (const Field driver : node.object["spec"]["drivers"].items()) {
    const Value old = old_drivers.find(driver["name"].text());
    if (!old.exists()) continue;
    for (const std::string_view key : {"nodeID", "topologyKeys"}) check_unchanged(driver[key], old[key]);
    if (!has(node, "MutableCSINodeAllocatableCount") &&
        driver["allocatable"]["count"].integer(-1) != old["allocatable"]["count"].integer(-1)) {
      reject_change(driver["allocatable"]["count"]);
    }
  }
}

void check_volume_attachment(const Subject& attachment) {
  const Field spec = attachment.object["spec"];
  require_text(spec["attacher"], kDriverName);
  check_text_if_set(spec["source"]["persistentVolumeName"], kDnsSubdomain);
  require_text(spec["nodeName"], kDnsSubdomain);
  if (spec["source"]["persistentVolumeName"].is_set() == spec["source"]["inlineVolumeSpec"].is_set()) {
    spec["source"].reject(Rule::required_field, "needs either persistentVolumeName or inlineVolumeSpec");
  }
}

void check_volume_attachment_update(const Subject& attachment) {
  Changes(attachment).check_members(versions_of(attachment)["spec"]);
}

void check_version_migration(const Subject& migration) {
  require(migration.object["spec"]["resource"]["resource"]);
}

void check_version_migration_update(const Subject& migration) {
  check_unchanged(migration.object["spec"]["resource"], migration.old["spec"]["resource"]);
}

}  // namespace kfast::rules::cluster
