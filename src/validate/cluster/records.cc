// Kinds that controllers write far more often than people. These rules are the plainest of the server's.
#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"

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

void check_signing_request(const Subject& request) {
  // An update cannot reach the spec.
  if (request.old.exists()) return;
  const Field spec = request.object["spec"];
  require(spec["request"]);
  const auto [domain, path] = cut(spec["signerName"].text(), '/');
  if (require(spec["signerName"]) && (!contains(domain, ".") || path.empty() || contains(path, "/"))) {
    spec["signerName"].reject("must be a domain and a name, such as example.com/signer");
  }
  require(spec["usages"]);
  check_unique(spec["usages"]);
  check_at_least(spec["expirationSeconds"], 600);
}

void check_csi_node(const Subject& node) {
  const Field drivers = node.object["spec"]["drivers"];
  check_unique(drivers, "name");
  for (const Field driver : drivers.items()) {
    require_text(driver["name"], kDriverName);
    require(driver["nodeID"]);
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

void check_resource_slice(const Subject& slice) {
  const Field spec = slice.object["spec"];
  require_text(spec["driver"], kDriverName);
  require(spec["pool"]["name"]);
  if (require(spec["pool"]["resourceSliceCount"])) check_at_least(spec["pool"]["resourceSliceCount"], 1);
  check_text(spec["nodeName"], kDnsSubdomain);
  check_unique(spec["devices"], "name");
  for (const Field device : spec["devices"].items()) require_text(device["name"], kDnsLabel);
}

}  // namespace kfast::rules::cluster
