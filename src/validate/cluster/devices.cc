// Dynamic resource allocation. Its shapes changed from version to version, so only v1 is judged.
#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/expressions.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"

namespace kfast::rules::cluster {
namespace {

constexpr std::string_view kDevicesVersion = "resource.k8s.io/v1";
constexpr std::size_t kMostDeviceEntries = 32;

bool is_attribute_name(std::string_view text) {
  const auto [domain, name] = cut(text, '/');
  // The server does not look into a name with several slashes.
  return contains(name, "/") || (is_driver_name(domain) && name.size() <= 32 && is_identifier(name));
}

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
    if (!opaque["parameters"].value().is_map()) opaque["parameters"].reject("must be a map");
  }
}

void check_device_demand(const Field& demand, int minor) {
  require_text(demand["deviceClassName"], kDnsSubdomain);
  check_device_selectors(demand["selectors"], minor);
  check_one_of(demand["allocationMode"], {"ExactCount", "All"});
  check_at_least(demand["count"], 0);
  if (demand["allocationMode"].text() == "All" && demand["count"].integer() != 0) {
    forbid(demand["count"], "with the allocationMode All");
  }
  for (const Field toleration : demand["tolerations"].items()) {
    check_text(toleration["key"], kQualifiedName);
    check_one_of(toleration["operator"], {"Equal", "Exists"});
    check_one_of(toleration["effect"], {"NoSchedule", "NoExecute"});
    check_text(toleration["value"], kLabelValue);
    if (toleration["operator"].text() == "Exists" && !toleration["value"].is_empty()) {
      forbid(toleration["value"], "with the operator Exists");
    }
  }
}

void check_named_requests(const Field& requests, std::size_t most) {
  check_most_items(requests, most);
  check_unique(requests, "name");
  for (const Field request : requests.items()) require_text(request["name"], kDnsLabel);
}

Value named(Value list, std::string_view name) {
  for (const Value item : list.items()) {
    if (item["name"].text() == name) return item;
  }
  return {};
}

void check_request_references(const Field& references, Value requests) {
  if (!check_most_items(references, kMostDeviceEntries)) return;
  check_unique(references);
  for (const Field reference : references.items()) {
    const auto [name, alternative] = cut(reference.text(), '/');
    const Value request = named(requests, name);
    if (!(contains(reference.text(), "/") ? named(request["firstAvailable"], alternative) : request)
             .exists()) {
      reference.reject("names no request of this claim");
    }
  }
}

void check_device_claim(const Field& devices, int minor) {
  const Field requests = devices["requests"];
  check_named_requests(requests, kMostDeviceEntries);
  for (const Field request : requests.items()) {
    const Field alternatives = request["firstAvailable"];
    if (request["exactly"].is_set() != alternatives.is_empty())
      request.reject(Rule::required_field, "needs either exactly or firstAvailable");
    if (request["exactly"].is_set()) check_device_demand(request["exactly"], minor);
    check_named_requests(alternatives, 8);
    for (const Field alternative : alternatives.items()) check_device_demand(alternative, minor);
  }
  check_most_items(devices["constraints"], kMostDeviceEntries);
  for (const Field constraint : devices["constraints"].items()) {
    const bool wants_distinct =
        !constraint["matchAttribute"].is_set() && constraint["distinctAttribute"].is_set();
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
}

void check_resource_claim(const Subject& claim) {
  if (claim.api_version == kDevicesVersion) check_device_claim(claim.object["spec"]["devices"], claim.minor);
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
  check_device_claim(spec["spec"]["devices"], claim_template.minor);
}

}  // namespace kfast::rules::cluster
