#include "admission/limit_ranges.h"

#include <algorithm>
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
  if (bound.bound == Bound::ratio) {
    return fmt::format("a limit for {} of at most {} times its request", bound.resource,
                       bound.allowed.to_double());
  }
  return fmt::format("a {} for {} of at {} {}", side, bound.resource,
                     bound.bound == Bound::min ? "least" : "most", amount_text(bound.allowed));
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

// Whether `mutate` put this very default into one of the containers.
bool has_default(Value spec, std::string_view side, const Member& amount) {
  const auto is_filled = [&](Value container) {
    const std::string_view own = container["resources"][side][amount.name()].text();
    return !own.empty() && own.data() == amount.value.text().data();
  };
  return std::ranges::any_of(spec["containers"].items(), is_filled) ||
         std::ranges::any_of(spec["initContainers"].items(), is_filled);
}

// Notes a default of `range` that the Pod has, if `rival` would have given another.
bool note_rival_default(const Field& spec, const Setting& range, const Setting& rival) {
  for (const std::string_view key : {"default", "defaultRequest"}) {
    const Value rivals = limits_item(rival.object, "Container")[key];
    for (const Member& amount : limits_item(range.object, "Container")[key].members()) {
      const std::optional<Quantity> other = amount_in(rivals, amount.name());
      if (!other || other == quantity_of(amount.value) ||
          !has_default(spec.value(), key == "default" ? "limits" : "requests", amount))
        continue;
      spec["containers"].report(Severity::note, Rule::limit_range,
                                fmt::format("get the default for {} of either LimitRange {} or {}, by chance",
                                            amount.name(), in_quotes(range.name()), in_quotes(rival.name())),
                                "set the amount, or keep the default in one LimitRange");
      return true;
    }
  }
  return false;
}

void note_competing_defaults(const Field& spec, std::span<const Setting* const> ranges, Stage stage) {
  for (const Setting* range : ranges) {
    for (const Setting* rival : ranges) {
      if (rival != range && rival->binds(stage) && note_rival_default(spec, *range, *rival)) return;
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
  const std::span<const Setting* const> ranges = settings_.in(kLimitRangeKind, request.namespace_name);
  if (object.value()["metadata"]["annotations"][kLimitRangerAnnotation].exists())
    note_competing_defaults(object["spec"], ranges, request.stage);
  for (const Setting* range : ranges) {
    if (!range->binds(request.stage)) continue;
    for (const Value item : range->object["spec"]["limits"].items())
      check_limits_item(*range, item, request, object["spec"]);
  }
}

}  // namespace kfast::admission
