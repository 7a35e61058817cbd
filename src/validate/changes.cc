#include "validate/changes.h"

#include <optional>

#include "base/text.h"
#include "validate/comparisons.h"
#include "value/quantities.h"

namespace kfast::rules {
namespace {

// Whether leaving out `key` may give the value `old` again.
bool may_be_filled_in(std::string_view key, Value old) {
  struct Default {
    std::string_view key;
    std::string_view text;
    std::int64_t number = 0;
  };
  static constexpr Default kDefaults[] = {
      {"apiVersion", "v1"},
      {"defaultMode", "", 0644},
      {"dnsPolicy", "ClusterFirst"},
      {"expirationSeconds", "", 3600},
      {"failureThreshold", "", 3},
      {"path", "/"},
      {"periodSeconds", "", 10},
      {"protocol", "TCP"},
      {"restartPolicy", "Always"},
      {"schedulerName", "default-scheduler"},
      {"scheme", "HTTP"},
      {"successThreshold", "", 1},
      {"terminationGracePeriodSeconds", "", 30},
      {"terminationMessagePath", "/dev/termination-log"},
      {"terminationMessagePolicy", "File"},
      {"timeoutSeconds", "", 1},
      {"volumeMode", "Filesystem"},
      {"iscsiInterface", "default"},
      {"keyring", "/etc/ceph/keyring"},
      {"pool", "rbd"},
      {"user", "admin"},
      {"cachingMode", "ReadWrite"},
      {"kind", "Shared"},
      {"storageMode", "ThinProvisioned"},
  };
  for (const Default& known : kDefaults) {
    if (known.key == key) return old.text() == known.text && old.integer() == known.number;
  }
  // These follow from other fields.
  return is_one_of(key, {"imagePullPolicy", "pullPolicy", "enableServiceLinks", "hostPort", "requests",
                         "resizePolicy", "serviceAccount", "serviceAccountName", "fsType", "status"});
}

// Fields behind a feature gate that is off in some version.
bool may_be_dropped(std::string_view key, Value value) {
  return (key == "image" && value.is_map()) ||
         is_one_of(key, {"claims", "clusterTrustBundle", "fileKeyRef", "hostUsers", "hostnameOverride",
                         "matchLabelKeys", "mismatchLabelKeys", "podCertificate", "procMount",
                         "recursiveReadOnly", "resizePolicy", "resourceClaims", "resources", "restartPolicy",
                         "restartPolicyRules", "seLinuxChangePolicy", "stopSignal",
                         "supplementalGroupsPolicy", "volumeAttributesClassName"});
}

bool is_same_amount(Value one, Value other) {
  return quantity_or_zero(one).millis() == quantity_or_zero(other).millis();
}

std::optional<Field> find_change(const Field& field, Value old, std::string_view key);

std::optional<Field> find_member_change(const Field& map, Value old, std::string_view key) {
  const Field field = map[key];
  const Value before = old[key];
  if (is_equivalent(field.value(), {}) && !field.value().is_map() && may_be_filled_in(key, before)) return {};
  if (!before.is_set() && may_be_dropped(key, field.value())) return {};
  if (is_one_of(key, {"divisor", "sizeLimit"}) && is_same_amount(field.value(), before)) return {};
  return find_change(field, before, key);
}

std::optional<Field> find_amount_change(const Field& amounts, Value old, bool may_be_partial) {
  for (const auto [name, amount] : amounts.entries()) {
    if (!is_same_amount(amount.value(), old[name])) return amount;
  }
  for (const Member& member : old.members()) {
    if (!may_be_partial && !is_same_amount(amounts.value()[member.name()], member.value)) return amounts;
  }
  return {};
}

std::optional<Field> find_change(const Field& field, Value old, std::string_view key) {
  const Value value = field.value();
  if (value.is_list() || old.is_list()) {
    if (value.size() != old.size()) return field;
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (auto change = find_change(field.at(i), old.items()[i], {})) return change;
    }
    return {};
  }
  if (!value.is_map() && !old.is_map())
    return is_equivalent(value, old) ? std::nullopt : std::optional(field);
  // A Pod's missing requests are filled in from its limits.
  if (is_one_of(key, {"limits", "requests", "overhead"}))
    return find_amount_change(field, old, key == "requests");
  for (const Member& member : value.members()) {
    if (auto change = find_member_change(field, old, member.name())) return change;
  }
  for (const Member& member : old.members()) {
    if (value[member.name()].exists()) continue;
    if (auto change = find_member_change(field, old, member.name())) return change;
  }
  return {};
}

}  // namespace

bool is_changed(const Field& field, Value old) { return find_change(field, old, {}).has_value(); }

void check_members_unchanged(const Field& map, Value old,
                             std::initializer_list<std::string_view> mutable_keys) {
  const auto check = [&](std::string_view key) {
    if (is_one_of(key, mutable_keys)) return;
    if (const std::optional<Field> change = find_member_change(map, old, key)) reject_change(*change);
  };
  for (const Member& member : map.value().members()) check(member.name());
  for (const Member& member : old.members()) {
    if (!map.value()[member.name()].exists()) check(member.name());
  }
}

}  // namespace kfast::rules
