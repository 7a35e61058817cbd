#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/config/kinds.h"
#include "validate/resource_names.h"

namespace kfast::rules::config {
namespace {

// For any one resource, each of these may be no more than those after it.
constexpr std::string_view kRisingBounds[] = {"min", "defaultRequest", "default", "max"};

bool has_amount(const Field& amounts, std::string_view resource) {
  return amounts.value()[resource].exists();
}

void check_bounds_rise(const Field& limit) {
  for (std::size_t low = 0; low < std::size(kRisingBounds); ++low) {
    for (const auto [resource, amount] : limit[kRisingBounds[low]].entries()) {
      for (const std::string_view high : std::span(kRisingBounds).subspan(low + 1)) {
        if (has_amount(limit[high], resource) && millis_of(amount) > millis_of(limit[high][resource])) {
          amount.reject("is more than the {} of the same resource", high);
        }
      }
    }
  }
}

void check_ratios(const Field& limit) {
  for (const auto [resource, ratio] : limit["maxLimitRequestRatio"].entries()) {
    if (millis_of(ratio) < 1000) ratio.reject("must be at least 1");
    if (!has_amount(limit["min"], resource) || !has_amount(limit["max"], resource)) continue;
    const std::int64_t least = millis_of(limit["min"][resource]);
    const std::int64_t most = millis_of(limit["max"][resource]);
    if (least == 0 || most == INT64_MAX) continue;
    if (static_cast<double>(millis_of(ratio)) / 1000 >
        static_cast<double>(most) / static_cast<double>(least)) {
      ratio.reject("is more than max divided by min");
    }
  }
}

void check_default_requests(const Field& limit, bool is_for_containers) {
  for (const auto [resource, request] : limit["defaultRequest"].entries()) {
    // A container's default limit is the maximum unless one is given.
    const Field limits =
        limit[is_for_containers && !has_amount(limit["default"], resource) ? "max" : "default"];
    if (!may_overcommit(resource) && has_amount(limits, resource) &&
        millis_of(request) != millis_of(limits[resource])) {
      request.reject("must equal the default limit, since this resource cannot be overcommitted");
    }
  }
}

void check_limit(const Field& limit) {
  const std::string_view type = limit["type"].text();
  if (require_text(limit["type"], kQualifiedName) && !contains(type, "/")) {
    check_one_of(limit["type"], {"Container", "Pod", "PersistentVolumeClaim"});
  }
  const auto check_name =
      is_one_of(type, {"Container", "Pod"}) ? check_container_resource_name : check_quota_resource_name;
  for (const auto [key, amounts] : limit.entries()) {
    for (const auto [resource, amount] : amounts.entries()) {
      if (resource != "storage" || check_name == check_container_resource_name) check_name(amount, resource);
    }
    if (type == "Pod" && key.starts_with("default") && !amounts.is_empty())
      forbid(amounts, "with the type Pod");
  }
  if (type == "PersistentVolumeClaim" && !has_amount(limit["min"], "storage") &&
      !has_amount(limit["max"], "storage")) {
    limit.reject("needs a min or a max of storage");
  }
  check_bounds_rise(limit);
  check_ratios(limit);
  check_default_requests(limit, type == "Container");
}

}  // namespace

void check_limit_range(const Subject& range) {
  const Field limits = range.object["spec"]["limits"];
  check_unique(limits, "type");
  for (const Field limit : limits.items()) check_limit(limit);
}

}  // namespace kfast::rules::config
