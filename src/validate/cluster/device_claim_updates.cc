// The spec of a ResourceClaim, and of its template, never changes.
#include "base/text.h"
#include "validate/cluster/device_parts.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"

namespace kfast::rules::cluster {
namespace {

// The patched object may lack defaults, and hold fields that the server drops.
bool is_no_claim_change(const Field& map, Value old, std::string_view key, const Subject& claim) {
  const Value value = map.value()[key];
  const Value before = old[key];
  if (key == "allocationMode") return value.text().empty() && before.text() == "ExactCount";
  if (key == "operator") return value.text().empty() && before.text() == "Equal";
  if (key == "count") return value.integer() == 0 && before.integer() == 1;
  if (before.is_set()) return false;
  if (key == "tolerations") return claim.minor >= kGatedTolerationsSince && !has(claim, "DRADeviceTaints");
  if (key == "adminAccess") return !has(claim, "DRAAdminAccess");
  if (key == "firstAvailable") return !has(claim, "DRAPrioritizedList");
  return is_one_of(key, {"capacity", "distinctAttribute"}) && !has(claim, "DRAConsumableCapacity");
}

void check_claim_part(const Field& field, Value old, const Subject& claim);

void check_claim_member(const Field& map, Value old, std::string_view key, const Subject& claim) {
  const Field field = map[key];
  const Value before = old[key];
  if (is_no_claim_change(map, old, key, claim)) return;
  if (is_one_of(key, {"parameters", "metadata"})) return check_unchanged(field, before);
  // The server tells these from none even if they are empty, false or zero.
  if (is_one_of(key,
                {"adminAccess", "capacity", "distinctAttribute", "matchAttribute", "tolerationSeconds"}) &&
      field.is_set() != before.is_set()) {
    return reject_change(field);
  }
  if (key != "capacity") return check_claim_part(field, before, claim);
  const Field amounts = field["requests"];
  if (amounts.size() != before["requests"].size()) return reject_change(amounts);
  for (const auto [name, amount] : amounts.entries()) {
    if (quantity_or_zero(amount.value()) != quantity_of(before["requests"][name])) reject_change(amount);
  }
}

void check_claim_part(const Field& field, Value old, const Subject& claim) {
  const Value value = field.value();
  if (value.is_list() || old.is_list()) {
    if (value.size() != old.size()) return reject_change(field);
    for (std::size_t i = 0; i < value.size(); ++i) check_claim_part(field.at(i), old.items()[i], claim);
    return;
  }
  if (!value.is_map()) return check_unchanged(field, old);
  for (const Member& member : value.members()) check_claim_member(field, old, member.name(), claim);
  for (const Member& member : old.members()) {
    if (!value[member.name()].exists()) check_claim_member(field, old, member.name(), claim);
  }
}

}  // namespace

void check_resource_claim_update(const Subject& claim) {
  if (claim.api_version == kDevicesVersion) check_claim_part(claim.object["spec"], claim.old["spec"], claim);
}

}  // namespace kfast::rules::cluster
