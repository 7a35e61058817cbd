#include <algorithm>

#include "validate/cluster/common.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/metadata.h"

namespace kfast::rules::cluster {
namespace {

constexpr TextRule kProvisioner{
    [](std::string_view text) { return holds_in_lower_case(is_qualified_name, text); },
    kQualifiedName.demand};

void check_driver_parameters(const Field& parameters) {
  constexpr std::size_t kMostBytes = 256 << 10;
  check_most_items(parameters, 512);
  std::size_t bytes = 0;
  for (const auto [key, value] : parameters.entries()) {
    if (key.empty()) value.reject("needs a key");
    bytes += key.size() + value.text().size();
  }
  if (bytes > kMostBytes) parameters.reject("take {} bytes, and at most {} are allowed", bytes, kMostBytes);
}

void check_parameters_unchanged(const Subject& subject) {
  const Field parameters = subject.object["parameters"];
  const Value old = subject.old["parameters"];
  if (parameters.size() != old.size() || !is_equivalent(parameters.value(), old)) reject_change(parameters);
}

// Neither the order of expressions counts nor that of their values.
bool is_same_topology(Value one, Value other) {
  const auto is_same_expression = [](Value left, Value right) {
    return left["key"] == right["key"] &&
           std::ranges::is_permutation(left["values"].items(), right["values"].items());
  };
  return std::ranges::is_permutation(one["matchLabelExpressions"].items(),
                                     other["matchLabelExpressions"].items(), is_same_expression);
}

void check_topologies(const Field& terms) {
  constexpr std::size_t kMostCompared = 100;  // Each term is compared with each.
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Field expressions = terms.at(i)["matchLabelExpressions"];
    require(expressions);
    check_unique(expressions, "key");
    for (const Field expression : expressions.items()) {
      require_text(expression["key"], kQualifiedName);
      require(expression["values"]);
      check_unique(expression["values"]);
    }
    const auto is_same = [&](Value earlier) { return is_same_topology(earlier, terms.at(i).value()); };
    if (i < kMostCompared && std::ranges::any_of(terms.value().items().first(i), is_same)) {
      terms.at(i).reject(Rule::duplicate_item, "repeats an earlier term");
    }
  }
}

}  // namespace

void check_storage_class(const Subject& storage) {
  require_text(storage.object["provisioner"], kProvisioner);
  check_driver_parameters(storage.object["parameters"]);
  check_one_of(storage.object["reclaimPolicy"], {"Delete", "Retain"});
  check_one_of_if_set(storage.object["volumeBindingMode"], {"Immediate", "WaitForFirstConsumer"});
  check_topologies(storage.object["allowedTopologies"]);
}

void check_storage_class_update(const Subject& storage) {
  check_unchanged(storage.object["provisioner"], storage.old["provisioner"]);
  check_parameters_unchanged(storage);
  check_unchanged(storage.object["reclaimPolicy"], storage.old["reclaimPolicy"], "Delete");
  check_unchanged(storage.object["volumeBindingMode"], storage.old["volumeBindingMode"], "Immediate");
}

void check_attributes_class(const Subject& attributes) {
  require_text(attributes.object["driverName"], kProvisioner);
  const Field parameters = attributes.object["parameters"];
  if (parameters.is_empty()) parameters.reject("needs at least one entry");
  check_driver_parameters(parameters);
}

void check_attributes_class_update(const Subject& attributes) {
  check_unchanged(attributes.object["driverName"], attributes.old["driverName"]);
  check_parameters_unchanged(attributes);
}

void check_csi_driver(const Subject& driver) {
  const Field spec = driver.object["spec"];
  check_one_of_if_set(spec["fsGroupPolicy"], {"ReadWriteOnceWithFSType", "File", "None"});
  for (const Field mode : spec["volumeLifecycleModes"].items())
    check_one_of(mode, mode.text(), {"Persistent", "Ephemeral"});
  check_unique(spec["tokenRequests"], "audience");
  for (const Field request : spec["tokenRequests"].items()) {
    check_range(request["expirationSeconds"], 600, std::int64_t{1} << 32);
  }
  const auto is_kept_here = [&](std::string_view key, Gate gate) {
    return driver.old["spec"][key].is_set() ? spec[key].is_set() : is_kept(spec[key], driver, gate);
  };
  if (is_kept_here("nodeAllocatableUpdatePeriodSeconds", "MutableCSINodeAllocatableCount"))
    check_at_least(spec["nodeAllocatableUpdatePeriodSeconds"], 10);
  if (is_kept_here("serviceAccountTokenInSecrets", "CSIServiceAccountTokenSecrets") &&
      spec["tokenRequests"].is_empty()) {
    forbid(spec["serviceAccountTokenInSecrets"], "without tokenRequests");
  }
  is_kept_here("preventPodSchedulingIfMissing", "VolumeLimitScaling");
}

void check_csi_driver_update(const Subject& driver) {
  const Field spec = driver.object["spec"];
  const Value old = driver.old["spec"];
  const Field attaches = spec["attachRequired"];
  if ((!attaches.is_set() || attaches.is_true()) != old["attachRequired"].is_true()) reject_change(attaches);
  const Field modes = spec["volumeLifecycleModes"];
  const Value old_modes = old["volumeLifecycleModes"];
  if (!modes.is_empty() || old_modes.size() != 1 || !lists(old_modes, "Persistent"))
    check_unchanged(modes, old_modes);
}

void check_storage_capacity(const Subject& capacity) {
  require_text(capacity.object["storageClassName"], kDnsSubdomain);
  check_label_selector(capacity.object["nodeTopology"]);
  const Field size = capacity.object["capacity"];
  if (quantity_or_zero(size.value()).sign() < 0) size.reject("may not be negative");
}

void check_storage_capacity_update(const Subject& capacity) {
  check_unchanged(capacity.object["storageClassName"], capacity.old["storageClassName"]);
  check_unchanged(capacity.object["nodeTopology"], capacity.old["nodeTopology"]);
}

}  // namespace kfast::rules::cluster
