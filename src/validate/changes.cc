#include "validate/changes.h"

#include <vector>

#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/gated_fields.h"
#include "validate/resource_names.h"
#include "validate/stored_form.h"
#include "value/quantities.h"

namespace kfast::rules {
namespace {

bool is_same_amount(Value one, Value other) {
  return quantity_or_zero(one).millis() == quantity_or_zero(other).millis();
}

// A null is an empty value in some patches, and no entry in others.
bool is_same_entry(std::string_view map, Value now, Value before) {
  if (!now.is_null() && now.exists() != before.exists()) return false;
  return has_amounts(map) ? is_same_amount(now, before) : is_equivalent(now, before);
}

bool is_same_scalar(std::string_view key, Value now, Value before) {
  if (key == "divisor") return is_same_amount(now, before);
  if (now.is_set() != before.is_set()) return false;
  if (key == "sizeLimit") return is_same_amount(now, before);
  // The server writes times in its own way.
  return key.ends_with("Timestamp") || key.ends_with("Time") || key == "time" || is_equivalent(now, before);
}

// The first of the keys of either version for which `find` gives a field.
template <class Find>
std::optional<Field> find_by_key(const Versions& map, const Find& find) {
  for (const Member& member : map.now.value().members()) {
    if (auto change = find(member.name())) return change;
  }
  for (const Member& member : map.before.members()) {
    if (map.now.value()[member.name()].exists()) continue;
    if (auto change = find(member.name())) return change;
  }
  return {};
}

std::optional<Field> unless(bool is_same, const Field& field) {
  return is_same ? std::nullopt : std::optional(field);
}

}  // namespace

Changes::Changes(const Subject& subject)
    : subject_(subject),
      is_pod_(subject.object["kind"].text() == "Pod"),
      pod_spec_((is_pod_ ? subject.object : subject.object["spec"]["template"])["spec"].value()),
      volumes_(pod_spec_["volumes"]) {}

void Changes::check_member(const Versions& map, std::string_view key) const {
  if (const std::optional<Field> change = find_in_member(map, key)) reject_change(*change);
}

void Changes::check_members(const Versions& map, std::initializer_list<std::string_view> mutable_keys) const {
  find_by_key(map, [&](std::string_view key) {
    if (!is_one_of(key, mutable_keys)) check_member(map, key);
    return std::optional<Field>();
  });
}

// Absent for an unset field, and for a map that counts only by what is in it.
Value Changes::stored(std::string_view parent, Value holder, std::string_view key) const {
  Value value = holder[key];
  if (const std::optional<Gate> gate = gate_of(parent, holder, key); gate && !has(subject_, *gate)) {
    return key == "procMount" && value.is_set() ? Value::of_string("Default") : Value();
  }
  if (key == "lifecycle" && value["stopSignal"].is_set() && !has(subject_, "ContainerStopSignals") &&
      !value["postStart"].is_set() && !value["preStop"].is_set()) {
    return {};
  }
  if (is_pod_ && key == "terminationGracePeriodSeconds" && value.integer() < 0) return Value::of_integer(1);
  if (value.is_set() && differs_from_unset(parent, holder, key)) return value;
  if (is_pod_ && key == "enableServiceLinks") return Value::of_bool(true);
  if (is_pod_ && key == "hostPort" && pod_spec_["hostNetwork"].is_true()) return holder["containerPort"];
  return default_for(parent, holder, key);
}

// An image volume is dropped whole, with its mounts.
bool Changes::is_dropped_item(std::string_view list, Value item) const {
  return !has(subject_, "ImageVolume") && is_one_of(list, {"volumes", "volumeMounts"}) &&
         (list == "volumes" ? item : volumes_.find(item["name"].text()))["image"].is_set();
}

std::optional<Field> Changes::find_in_member(const Versions& map, std::string_view key) const {
  if (has_free_keys(map.name)) {
    return unless(is_same_entry(map.name, map.now.value()[key], map.before[key]), map.now[key]);
  }
  if (key == "serviceAccount" &&
      (map.now["serviceAccountName"].value().exists() || map.before["serviceAccountName"].exists())) {
    return {};
  }
  // Older servers fill it in for each resource.
  if (key == "resizePolicy" && is_pod_ && subject_.minor < 33) return {};
  if (key != "resources") return find_in_field(map, key);
  const std::optional<Gate> gate = gate_of(map.name, map.now.value(), key);
  if (gate && !has(subject_, *gate)) return {};
  if (gate && map.now[key].is_set() != map.before[key].is_set()) return map.now[key];
  return find_in_resources(map[key], gate.has_value());
}

std::optional<Field> Changes::find_in_field(const Versions& map, std::string_view key) const {
  const Versions member = map[key];
  const Value now = stored(map.name, map.now.value(), key);
  const Value before = stored(map.name, map.before, key);
  if (now.is_list() || before.is_list()) return now.is_list() ? find_in_list(member) : member.now;
  if (now.is_map() != before.is_map()) return member.now;
  if (now.is_map()) return find_in_map(member);
  const Value holder = member.now.value().is_map() ? map.now.value() : map.before;
  if (holder[key].is_map() && !differs_from_unset(map.name, holder, key)) return find_in_map(member);
  return unless(is_same_scalar(key, now, before), member.now);
}

std::optional<Field> Changes::find_in_list(const Versions& list) const {
  std::vector<Field> kept;
  for (const Field item : list.now.items()) {
    if (!is_dropped_item(list.name, item.value())) kept.push_back(item);
  }
  if (kept.size() != list.before.size()) return list.now;
  // As a map, `options` would have free keys.
  const std::string_view name = list.name == "options" ? kDnsOption : list.name;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Value before = list.before.items()[i];
    const std::optional<Field> change = before.is_map()
                                            ? find_in_map({kept[i], before, name})
                                            : unless(is_equivalent(kept[i].value(), before), kept[i]);
    if (change) return change;
  }
  return {};
}

std::optional<Field> Changes::find_in_map(const Versions& map) const {
  return find_by_key(map, [&](std::string_view key) { return find_in_member(map, key); });
}

// A Pod's missing requests are filled in from the limits beside them, and its own amounts also from
// those of its containers.
std::optional<Field> Changes::find_in_resources(const Versions& resources, bool is_of_pod) const {
  return find_by_key(resources, [&](std::string_view bound) {
    if (!is_pod_ || !has_amounts(bound)) return find_in_member(resources, bound);
    const Versions amounts = resources[bound];
    return find_by_key(amounts, [&](std::string_view name) -> std::optional<Field> {
      if (amounts.now[name].is_set()) return find_in_member(amounts, name);
      if (is_of_pod && (bound == "requests" || is_huge_pages(name))) return {};
      const Value limit = resources.now["limits"][name].value();
      if (bound != "requests" || !limit.is_set()) return find_in_member(amounts, name);
      return unless(is_same_amount(limit, amounts.before[name]), amounts.now[name]);
    });
  });
}

}  // namespace kfast::rules
