// What drivers and administrators say of devices: ResourceSlice and DeviceTaintRule.
#include <algorithm>

#include "base/pieces.h"
#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/device_parts.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"
#include "validate/node_selector.h"

namespace kfast::rules::cluster {
namespace {

// From here on, counter sets have slices of their own, and the limits are others.
constexpr int kSeparateCountersSince = 35;
constexpr std::size_t kMostCounters = 32;

bool is_pool_name(std::string_view text) {
  for (const std::string_view part : Pieces(text, '/')) {
    if (!is_dns_subdomain(part)) return false;
  }
  return text.size() <= 253;
}

constexpr TextRule kPoolName{is_pool_name, "lower-case DNS names joined by '/', in at most 253 characters"};

void check_device_taint(const Field& taint, int minor) {
  require_text(taint["key"], kQualifiedName);
  check_text(taint["value"], kLabelValue);
  if (require(taint["effect"])) check_device_effect(taint["effect"], minor);
}

bool has_device_taints(Value device) { return device["taints"].size() > 0; }

bool has_own_nodes(Value device) {
  return device["nodeName"].is_set() || device["nodeSelector"].is_set() || device["allNodes"].is_set();
}

bool is_partition_kept(const Field& field, const Subject& slice) {
  const Value old = slice.old["spec"];
  if (old["sharedCounters"].size() > 0 || old["perDeviceNodeSelection"].is_set()) return field.is_set();
  return is_kept_in_slice(field, slice, "DRAPartitionableDevices", [](Value device) {
    return device["consumesCounters"].size() > 0 || has_own_nodes(device);
  });
}

int check_true_if_set(const Field& field) {
  if (field.is_set() && !field.is_true()) field.reject("must be true or left out");
  return field.is_set() ? 1 : 0;
}

// Gives the number of ways in which `holder` names its nodes.
int check_node_choices(const Field& holder, const Subject& slice) {
  check_text_if_set(holder["nodeName"], kDnsSubdomain);
  check_node_selector(holder["nodeSelector"], slice);
  return check_true_if_set(holder["allNodes"]) + (holder["nodeName"].is_set() ? 1 : 0) +
         (holder["nodeSelector"].is_set() ? 1 : 0);
}

void check_device_nodes(const Field& device, const Subject& slice, bool are_its_own) {
  if (are_its_own) {
    if (check_node_choices(device, slice) != 1)
      device.reject(Rule::required_field, "needs exactly one of nodeName, nodeSelector and allNodes");
    return;
  }
  for (const std::string_view key : {"nodeName", "nodeSelector", "allNodes"}) {
    if (is_partition_kept(device[key], slice)) forbid(device[key], "unless perDeviceNodeSelection is true");
  }
}

// A slice's counter sets, or what a device takes from them.
void check_counter_sets(const Field& sets, std::string_view name_key, std::size_t most_sets, int minor) {
  std::size_t total = 0;
  check_unique(sets, name_key);
  for (const Field set : sets.items()) {
    require_text(set[name_key], kDnsLabel);
    const Field counters = set["counters"];
    if (counters.is_empty()) counters.reject(Rule::required_field, "needs at least one entry");
    check_most_items(counters, kMostCounters);
    for (const auto [name, counter] : counters.entries()) check_text(counter, name, kDnsLabel);
    total += counters.size();
  }
  if (minor >= kSeparateCountersSince) {
    check_most_items(sets, most_sets);
  } else if (total > kMostCounters) {
    sets.reject("have {} counters, and at most {} are allowed", total, kMostCounters);
  }
}

void check_consumed_counters(const Field& uses, const Subject& slice) {
  if (!is_partition_kept(uses, slice)) return;
  check_counter_sets(uses, "counterSet", 2, slice.minor);
  if (slice.minor >= kSeparateCountersSince) return;
  for (const Field use : uses.items()) {
    const Value set = item_named(slice.object.value()["spec"]["sharedCounters"], use["counterSet"].text());
    if (!set.exists()) return use["counterSet"].reject("names none of this slice's sharedCounters");
    for (const auto [name, counter] : use["counters"].entries()) {
      if (!set["counters"][name].exists()) counter.reject("is not in that counter set");
    }
  }
}

void check_binding_conditions(const Field& device, const Subject& slice) {
  const auto is_kept_here = [&](const Field& field) {
    return is_kept_in_slice(field, slice, "DRADeviceBindingConditions", [](Value old) {
      return old["bindingConditions"].size() > 0 || old["bindsToNode"].is_set();
    });
  };
  const Field wanted = device["bindingConditions"];
  const Field failures = device["bindingFailureConditions"];
  is_kept_here(device["bindsToNode"]);
  for (const auto& [own, other] : {std::pair(wanted, failures), std::pair(failures, wanted)}) {
    if (own.is_empty() || !is_kept_here(own) || !check_most_items(own, 4)) continue;
    require(other);
    check_unique(own);
    for (const Field condition : own.items()) {
      if (require_text(condition, kQualifiedName) && lists(other.value(), condition.text()))
        condition.reject(Rule::duplicate_item, "cannot stand for both success and failure");
    }
  }
}

// Says whether the device has what halves the number that a slice may hold.
bool check_device(const Field& device, const Subject& slice, bool has_nodes) {
  require_text(device["name"], kDnsLabel);
  check_device_properties(device, slice);
  check_device_nodes(device, slice, has_nodes);
  check_consumed_counters(device["consumesCounters"], slice);
  check_binding_conditions(device, slice);
  const Field taints = device["taints"];
  const bool is_tainted =
      !taints.is_empty() && is_kept_in_slice(taints, slice, "DRADeviceTaints", has_device_taints);
  if (is_tainted && check_most_items(taints, slice.minor >= 35 ? 16 : 4)) {
    for (const Field taint : taints.items()) check_device_taint(taint, slice.minor);
  }
  return is_tainted || (!device["consumesCounters"].is_empty() && has(slice, "DRAPartitionableDevices")) ||
         (has(slice, "DRAListTypeAttributes") && has_list_attributes(device.value()));
}

// Says whether each device names its own nodes.
bool check_slice_nodes(const Field& spec, const Subject& slice) {
  const Field per_device = spec["perDeviceNodeSelection"];
  const int per_device_count = is_partition_kept(per_device, slice) ? check_true_if_set(per_device) : 0;
  if (check_node_choices(spec, slice) + per_device_count != 1) {
    spec.reject(Rule::required_field,
                "needs exactly one of nodeName, nodeSelector, allNodes and perDeviceNodeSelection");
  }
  check_most_items(spec["nodeSelector"]["nodeSelectorTerms"], 1);
  return per_device_count == 1 && per_device.is_true();
}

}  // namespace

void check_device_effect(const Field& effect, int minor) {
  if (minor >= 35) {
    check_one_of(effect, {"NoSchedule", "NoExecute", "None"});
  } else {
    check_one_of(effect, {"NoSchedule", "NoExecute"});
  }
}

bool is_kept_in_slice(const Field& field, const Subject& slice, Gate gate, bool (*is_used)(Value device)) {
  if (!field.is_set()) return false;
  return has(slice, gate) || std::ranges::any_of(slice.old["spec"]["devices"].items(), is_used) ||
         is_kept(field, slice, gate);
}

void check_resource_slice(const Subject& slice) {
  const Field spec = slice.object["spec"];
  const Field devices = spec["devices"];
  require_text(spec["driver"], kDriverName);
  require_text(spec["pool"]["name"], kPoolName);
  if (require(spec["pool"]["resourceSliceCount"])) check_at_least(spec["pool"]["resourceSliceCount"], 1);
  check_at_least(spec["pool"]["generation"], 0);
  check_unique(devices, "name");
  if (!check_most_items(devices, 128) || slice.api_version != kDevicesVersion) return;

  const bool have_own_nodes = check_slice_nodes(spec, slice);
  bool is_halved = false;
  for (const Field device : devices.items())
    is_halved = check_device(device, slice, have_own_nodes) || is_halved;
  if (is_halved && slice.minor >= kSeparateCountersSince && devices.size() > 64)
    devices.reject("may have at most 64 items if any has taints, counters or lists in its attributes");
  const Field counters = spec["sharedCounters"];
  if (!is_partition_kept(counters, slice)) return;
  check_counter_sets(counters, "name", 8, slice.minor);
  if (slice.minor >= kSeparateCountersSince && devices.is_set())
    forbid(counters, "beside devices; counter sets go in a slice of their own");
}

void check_resource_slice_update(const Subject& slice) {
  const Field spec = slice.object["spec"];
  const Value old = slice.old["spec"];
  for (const std::string_view key : {"driver", "nodeName"}) check_unchanged(spec[key], old[key]);
  check_unchanged(spec["pool"]["name"], old["pool"]["name"]);
}

void check_device_taint_rule(const Subject& rule) {
  const Field selector = rule.object["spec"]["deviceSelector"];
  check_text_if_set(selector["driver"], kDriverName);
  check_text_if_set(selector["pool"], kPoolName);
  check_text_if_set(selector["device"], kDnsLabel);
  check_device_taint(rule.object["spec"]["taint"], rule.minor);
}

}  // namespace kfast::rules::cluster
