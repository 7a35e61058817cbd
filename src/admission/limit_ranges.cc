#include "admission/limit_ranges.h"

#include <string>

#include "admission/limit_bounds.h"
#include "admission/pod_resources.h"
#include "base/text.h"
#include "value/quantities.h"

namespace kfast::admission {
namespace {

// One bound of a LimitRange.
struct NamedBound {
  const Setting& range;
  std::string_view holder;  // What it is for: "container", "pod" or "claim".
  std::string_view resource;
  Bound bound;
  Quantity allowed;
};

std::string demand_of(const NamedBound& bound, std::string_view side) {
  const std::string allowed = amount_text(bound.allowed);
  if (bound.bound == Bound::ratio) {
    return fmt::format("a limit for {} of at most {} times its request", bound.resource,
                       bound.allowed.to_double());
  }
  return fmt::format("a {} for {} of at {} {}", side, bound.resource,
                     bound.bound == Bound::min ? "least" : "most", allowed);
}

[[gnu::cold]] void report_breach(const Field& field, const NamedBound& bound, const Amounts& amounts,
                                 Breach breach) {
  const std::string_view side = breach == Breach::request ? "request" : "limit";
  const std::optional<Quantity> amount = breach == Breach::request ? amounts.request : amounts.limit;
  std::string found =
      amount ? fmt::format("a {} of {}", side, amount_text(*amount)) : fmt::format("no {}", side);
  if (bound.bound == Bound::ratio && breach == Breach::limit && amount)
    found += " and a request of " + amount_text(*amounts.request);
  field.reject(Rule::limit_range, "does not meet LimitRange {}: a {} needs {}, and this has {}",
               in_quotes(bound.range.name()), bound.holder, demand_of(bound, side), found);
}

Field amount_at(const Field& resources, Breach breach, std::string_view resource) {
  return resources[breach == Breach::request ? "requests" : "limits"][resource];
}

void check_container_bound(const Field& spec, const NamedBound& bound) {
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Field container : spec[list].items()) {
      const Amounts amounts = container_amounts(container.value(), bound.resource);
      const Breach breach = breach_of(bound.bound, bound.allowed, amounts);
      if (breach != Breach::none)
        report_breach(amount_at(container["resources"], breach, bound.resource), bound, amounts, breach);
    }
  }
}

void check_pod_bound(const Field& spec, const NamedBound& bound, const Release& release) {
  const Amounts amounts = pod_amounts(spec.value(), bound.resource, release);
  const Breach breach = breach_of(bound.bound, bound.allowed, amounts);
  if (breach == Breach::none) return;
  const Field own = amount_at(spec["resources"], breach, bound.resource);
  report_breach(own.is_set() ? own : spec["containers"], bound, amounts, breach);
}

// Only a claim's request counts, for both bounds.
void check_claim_bound(const Field& spec, const NamedBound& bound) {
  const std::optional<Quantity> size = amount_in(spec.value()["resources"]["requests"], bound.resource);
  if (bound.bound == Bound::ratio || breach_of(bound.bound, bound.allowed, {size, size}) == Breach::none)
    return;
  report_breach(spec["resources"]["requests"][bound.resource], bound, {size, {}}, Breach::request);
}

void check_limits_item(const Setting& range, Value item, const Request& request, const Field& spec) {
  const std::string_view type = item["type"].text();
  const bool is_pod = request.resource.kind == "Pod";
  if (is_pod ? type != "Container" && type != "Pod" : type != "PersistentVolumeClaim") return;
  for (const Bound bound : kBounds) {
    for (const Member& entry : item[key_of(bound)].members()) {
      const Quantity allowed = quantity_or_zero(entry.value);
      if (!is_pod) {
        check_claim_bound(spec, {range, "claim", entry.name(), bound, allowed});
      } else if (type == "Pod") {
        check_pod_bound(spec, {range, "pod", entry.name(), bound, allowed}, request.release);
      } else {
        check_container_bound(spec, {range, "container", entry.name(), bound, allowed});
      }
    }
  }
}

}  // namespace

void LimitRanges::check(const Request& request, const Field& object) const {
  const bool is_judged = request.resource.is("", "Pod")
                             ? !request.old.exists()
                             : request.resource.is("", "PersistentVolumeClaim") &&
                                   !request.old["metadata"]["deletionTimestamp"].is_set();
  if (!is_judged) return;
  for (const Setting* range : settings_.in(kLimitRangeKind, request.namespace_name)) {
    if (!range->binds(request.stage)) continue;
    for (const Value item : range->object["spec"]["limits"].items())
      check_limits_item(*range, item, request, object["spec"]);
  }
}

}  // namespace kfast::admission
