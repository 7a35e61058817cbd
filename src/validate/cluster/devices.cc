// How devices are asked for: DeviceClass, ResourceClaim and ResourceClaimTemplate.
#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/device_parts.h"
#include "validate/cluster/expressions.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/resource_names.h"
#include "value/json_writer.h"

namespace kfast::rules::cluster {
namespace {

constexpr std::size_t kMostDeviceEntries = 32;

bool is_attribute_name(std::string_view text) { return contains(text, "/") && is_device_property(text); }

constexpr TextRule kAttributeName{is_attribute_name, "a domain, '/' and at most 32 letters, digits and '_'"};

void check_device_selectors(const Field& selectors, int minor) {
  check_most_items(selectors, kMostDeviceEntries);
  for (const Field selector : selectors.items()) {
    if (require(selector["cel"])) check_device_expression(selector["cel"]["expression"], minor);
  }
}

void check_device_configs(const Field& configs) {
  check_most_items(configs, kMostDeviceEntries);
  for (const Field config : configs.items()) {
    const Field opaque = config["opaque"];
    if (!require(opaque)) continue;
    require_text(opaque["driver"], kDriverName);
    const Field parameters = opaque["parameters"];
    if (!parameters.value().is_map()) parameters.reject("must be a map");
    if (to_json(parameters.value()).size() > 10 << 10) parameters.reject("may take at most 10 KiB as JSON");
  }
}

void check_device_toleration(const Field& toleration, int minor) {
  check_text(toleration["key"], kQualifiedName);
  check_one_of(toleration["operator"], {"Equal", "Exists"});
  check_device_effect(toleration["effect"], minor);
  check_text(toleration["value"], kLabelValue);
  if (toleration["operator"].text() == "Exists" && !toleration["value"].is_empty())
    forbid(toleration["value"], "with the operator Exists");
}

void check_device_demand(const Field& demand, const Subject& claim) {
  require_text(demand["deviceClassName"], kDnsSubdomain);
  check_device_selectors(demand["selectors"], claim.minor);
  check_one_of(demand["allocationMode"], {"ExactCount", "All"});
  check_at_least(demand["count"], 0);
  if (demand["allocationMode"].text() == "All" && demand["count"].integer() != 0) {
    forbid(demand["count"], "with the allocationMode All");
  }
  is_kept(demand["adminAccess"], claim, "DRAAdminAccess");
  is_kept(demand["capacity"], claim, "DRAConsumableCapacity");
  if (claim.minor >= kGatedTolerationsSince && !is_kept(demand["tolerations"], claim, "DRADeviceTaints"))
    return;
  for (const Field toleration : demand["tolerations"].items())
    check_device_toleration(toleration, claim.minor);
}

void check_named_requests(const Field& requests, std::size_t most) {
  check_most_items(requests, most);
  check_unique(requests, "name");
  for (const Field request : requests.items()) require_text(request["name"], kDnsLabel);
}

void check_request_references(const Field& references, Value requests) {
  if (!check_most_items(references, kMostDeviceEntries)) return;
  check_unique(references);
  for (const Field reference : references.items()) {
    const auto [name, alternative] = cut(reference.text(), '/');
    const Value request = item_named(requests, name);
    if (!(contains(reference.text(), "/") ? item_named(request["firstAvailable"], alternative) : request)
             .exists()) {
      reference.reject("names no request of this claim");
    }
  }
}

void check_device_claim(const Field& devices, const Subject& claim) {
  // An update may change nothing here, and what is stored may stem from a more lenient server.
  if (claim.old.exists()) return;
  const Field requests = devices["requests"];
  check_named_requests(requests, kMostDeviceEntries);
  for (const Field request : requests.items()) {
    const Field alternatives = request["firstAvailable"];
    const bool has_alternatives =
        !alternatives.is_empty() && is_kept(alternatives, claim, "DRAPrioritizedList");
    if (request["exactly"].is_set() == has_alternatives)
      request.reject(Rule::required_field, "needs either exactly or firstAvailable");
    if (request["exactly"].is_set()) check_device_demand(request["exactly"], claim);
    if (!has_alternatives) continue;
    check_named_requests(alternatives, 8);
    for (const Field alternative : alternatives.items()) check_device_demand(alternative, claim);
  }
  check_most_items(devices["constraints"], kMostDeviceEntries);
  for (const Field constraint : devices["constraints"].items()) {
    // A 1.34 server keeps this field even without its gate.
    const Field distinct = constraint["distinctAttribute"];
    const bool is_there =
        claim.minor == 34 ? distinct.is_set() : is_kept(distinct, claim, "DRAConsumableCapacity");
    const bool wants_distinct = is_there && !constraint["matchAttribute"].is_set();
    require_text(constraint[wants_distinct ? "distinctAttribute" : "matchAttribute"], kAttributeName);
    check_request_references(constraint["requests"], requests.value());
  }
  check_device_configs(devices["config"]);
  for (const Field config : devices["config"].items())
    check_request_references(config["requests"], requests.value());
}

}  // namespace

void check_device_class(const Subject& device_class) {
  if (device_class.api_version != kDevicesVersion) return;
  check_device_selectors(device_class.object["spec"]["selectors"], device_class.minor);
  check_device_configs(device_class.object["spec"]["config"]);
  const Field name = device_class.object["spec"]["extendedResourceName"];
  if (device_class.old["spec"]["extendedResourceName"].is_set() ||
      is_kept(name, device_class, "DRAExtendedResource"))
    check_text_if_set(name, {is_extended_resource, "a name such as example.com/gpu, outside kubernetes.io"});
}

void check_resource_claim(const Subject& claim) {
  if (claim.api_version == kDevicesVersion) check_device_claim(claim.object["spec"]["devices"], claim);
}

void check_resource_claim_template(const Subject& claim_template) {
  if (claim_template.api_version != kDevicesVersion) return;
  const Field spec = claim_template.object["spec"];
  check_labels(spec["metadata"]["labels"]);
  check_annotations(spec["metadata"]["annotations"]);
  for (const auto [key, field] : spec["metadata"].entries()) {
    if (!is_one_of(key, {"labels", "annotations"}) && !is_equivalent(field.value(), {})) {
      forbid(field, "in a template, which may have only labels and annotations");
    }
  }
  check_device_claim(spec["spec"]["devices"], claim_template);
}

}  // namespace kfast::rules::cluster
