// The attributes and capacities that a ResourceSlice gives a device.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "cel/semver.h"
#include "validate/cluster/common.h"
#include "validate/cluster/device_parts.h"
#include "validate/resource_names.h"

namespace kfast::rules::cluster {
namespace {

constexpr TextRule kDeviceProperty{is_device_property,
                                   "at most 32 letters, digits and '_', after an optional domain and '/'"};

bool is_list_key(std::string_view key) { return is_one_of(key, {"bools", "ints", "strings", "versions"}); }

// Numbers of any size pass here, so those that may be past 64 bits are not judged.
bool is_attribute_version(std::string_view text) {
  const auto are_digits = [](char one, char /*other*/) { return is_digit(one); };
  return cel::is_version(text) || std::search_n(text.begin(), text.end(), 20, '0', are_digits) != text.end();
}

void check_attribute_value(const Field& value, std::string_view key) {
  check_most_bytes(value, 64);
  if (key.starts_with("version"))
    check_text(value, value.text(), {is_attribute_version, "a semantic version such as 1.2.3"});
}

// Gives the number of values.
std::size_t check_attribute(const Field& attribute, const Subject& slice) {
  std::size_t members = 0;
  std::size_t values = 1;
  for (const auto [key, field] : attribute.entries()) {
    if (!is_list_key(key)) {
      if (!is_one_of(key, {"bool", "int", "string", "version"}) || !field.is_set()) continue;
      check_attribute_value(field, key);
    } else {
      if (!is_kept_in_slice(field, slice, "DRAListTypeAttributes", has_list_attributes)) continue;
      require(field);
      for (const Field item : field.items()) check_attribute_value(item, key);
      values = field.size();
    }
    ++members;
  }
  if (members != 1) attribute.reject(Rule::required_field, "needs exactly one value");
  return values;
}

Quantity amount_in(const Field& field) { return quantity_or_zero(field.value()); }

void check_no_more_than(const Field& field, const Field& limit, std::string_view what) {
  if (field.is_set() && amount_in(field) > amount_in(limit)) field.reject("is more than {}", what);
}

void check_valid_values(const Field& policy, const Field& capacity, int minor) {
  const Field values = policy["validValues"];
  if (!check_most_items(values, 10)) return;
  bool has_default = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Quantity amount = amount_in(values.at(i));
    has_default = has_default || amount == amount_in(policy["default"]);
    check_no_more_than(values.at(i), capacity, "the capacity");
    if (i == 0) continue;
    const Quantity before = amount_in(values.at(i - 1));
    // Up to 1.36 the server tells values apart by whole units.
    if (amount <= before || (minor <= 36 && amount.units() == before.units() && amount.units() < INT64_MAX))
      values.at(i).reject("must be more than the value before it, in whole units");
  }
  if (!has_default) policy["default"].reject("must be one of the validValues");
}

void check_step(const Field& policy, const Field& capacity, int minor) {
  const Field range = policy["validRange"];
  const Quantity least = amount_in(range["min"]);
  const Quantity step = amount_in(range["step"]);
  if (step.sign() == 0) return range["step"].reject("may not be zero");
  if (least + step > amount_in(capacity)) range["step"].reject("leads past the capacity from min");
  for (const Field& field : {policy["default"], range["max"]}) {
    const Quantity amount = amount_in(field);
    const bool is_exact = std::ranges::all_of(std::array{amount, least, step}, [&](Quantity one) {
      return (one.is_whole() || minor <= 36) && one.units() < INT64_MAX && one.units() > -INT64_MAX;
    });
    if (field.is_set() && is_exact && (Quantity::Nanos{amount.units()} - least.units()) % step.units() != 0)
      field.reject("must be min plus a multiple of step");
  }
}

void check_valid_range(const Field& policy, const Field& capacity, int minor) {
  const Field range = policy["validRange"];
  if (!require(range["min"])) return;
  check_no_more_than(range["min"], capacity, "the capacity");
  check_no_more_than(range["min"], policy["default"], "the default");
  check_no_more_than(range["max"], capacity, "the capacity");
  if (range["max"].is_set()) check_no_more_than(policy["default"], range["max"], "the max of validRange");
  if (range["step"].is_set()) check_step(policy, capacity, minor);
}

bool shares_capacity(Value device) {
  return device["allowMultipleAllocations"].is_set() ||
         std::ranges::any_of(device["capacity"].members(),
                             [](const Member& one) { return one.value["requestPolicy"].is_set(); });
}

void check_request_policy(const Field& capacity, const Field& device, const Subject& slice) {
  const Field policy = capacity["requestPolicy"];
  if (!is_kept_in_slice(policy, slice, "DRAConsumableCapacity", shares_capacity)) return;
  const bool has_values = !policy["validValues"].is_empty();
  const bool has_range = policy["validRange"].is_set();
  if (!device["allowMultipleAllocations"].is_true()) {
    forbid(policy, "unless allowMultipleAllocations is true");
  } else if (has_values && has_range) {
    forbid(policy["validRange"], "beside validValues");
  } else if ((has_values || has_range) && require(policy["default"])) {
    (has_values ? check_valid_values : check_valid_range)(policy, capacity["value"], slice.minor);
  }
}

void check_node_resources(const Field& device, const Subject& slice) {
  const Field mappings = device["nodeAllocatableResourceMappings"];
  const auto is_used = [](Value old) { return old["nodeAllocatableResourceMappings"].size() > 0; };
  if (!is_kept_in_slice(mappings, slice, "DRANodeAllocatableResources", is_used)) return;
  for (const auto [name, mapping] : mappings.entries()) {
    if (is_extended_resource(name)) mapping.reject("must be a resource of the node, such as cpu or memory");
    const Field key = mapping["capacityKey"];
    if (key.is_set() && !device.value()["capacity"][key.text()].exists())
      key.reject("names no capacity of this device");
    const Field factor = mapping["allocationMultiplier"];
    if (factor.is_set() && amount_in(factor).sign() <= 0) factor.reject("must be more than zero");
  }
}

}  // namespace

bool is_device_property(std::string_view text) {
  const auto [domain, rest] = cut(text, '/');
  const std::string_view name = contains(text, "/") ? rest : text;
  // The server does not look into a name with several slashes.
  return contains(name, "/") ||
         (name.size() <= 32 && is_identifier(name) && (name == text || is_driver_name(domain)));
}

bool has_list_attributes(Value device) {
  return std::ranges::any_of(device["attributes"].members(), [](const Member& attribute) {
    return std::ranges::any_of(attribute.value.members(), [](const Member& one) {
      return is_list_key(one.name()) && one.value.is_set();
    });
  });
}

void check_device_properties(const Field& device, const Subject& slice) {
  if (device["attributes"].size() + device["capacity"].size() > 32)
    return device.reject("may have at most 32 attributes and capacities together");
  std::size_t values = 0;
  for (const auto [name, attribute] : device["attributes"].entries()) {
    check_text(attribute, name, kDeviceProperty);
    values += check_attribute(attribute, slice);
  }
  if (values > 48) device["attributes"].reject("have {} values, and at most 48 are allowed", values);
  is_kept_in_slice(device["allowMultipleAllocations"], slice, "DRAConsumableCapacity", shares_capacity);
  check_node_resources(device, slice);
  // Newer servers do not judge capacities that an update leaves alone.
  const Value old = item_named(slice.old["spec"]["devices"], device["name"].text());
  if (slice.minor >= 35 && device["capacity"].value() == old["capacity"]) return;
  for (const auto [name, capacity] : device["capacity"].entries()) {
    check_text(capacity, name, kDeviceProperty);
    check_request_policy(capacity, device, slice);
  }
}

}  // namespace kfast::rules::cluster
