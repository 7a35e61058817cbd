// LimitRanges::mutate.
#include <algorithm>
#include <string>
#include <vector>

#include "admission/limit_bounds.h"
#include "admission/limit_ranges.h"
#include "admission/pod_resources.h"
#include "base/text.h"
#include "validate/resource_names.h"
#include "value/edit.h"
#include "value/quantities.h"

namespace kfast::admission {
namespace {

// Amounts by resource, or the two amounts of one resource.
struct ContainerDefaults {
  Value requests;
  Value limits;
};

using Ranges = std::span<const Setting* const>;

ContainerDefaults defaults_of_range(const Setting& range) {
  const Value item = limits_item(range.object, "Container");
  return {item["defaultRequest"], item["default"]};
}

template <class Test>
bool any_container(Value spec, const Test& test) {
  return std::ranges::any_of(spec["containers"].items(), test) ||
         std::ranges::any_of(spec["initContainers"].items(), test);
}

bool lacks_defaults(Value container, const ContainerDefaults& defaults) {
  const auto lacks = [&](std::string_view side, Value amounts) {
    const Value own = container["resources"][side];
    return std::ranges::any_of(amounts.members(),
                               [&](const Member& amount) { return !own[amount.name()].exists(); });
  };
  return lacks("requests", defaults.requests) || lacks("limits", defaults.limits);
}

// Chooses among the defaults of several LimitRanges. Resources do not bear on each other.
class DefaultsChoice {
 public:
  DefaultsChoice(Ranges ranges, const Request& request, Value spec) : request_(request), spec_(spec) {
    for (const Setting* range : ranges) {
      if (range->binds(request.stage)) ranges_.push_back(range);
    }
  }

  [[nodiscard]] ContainerDefaults choose(Arena& arena) const {
    std::vector<std::string_view> resources;
    MapBuilder requests;
    MapBuilder limits;
    for (const Setting* range : ranges_) {
      // The server gives each default limit a default request.
      for (const Member& amount : defaults_of_range(*range).requests.members()) {
        if (std::ranges::find(resources, amount.name()) != resources.end()) continue;
        resources.push_back(amount.name());
        const ContainerDefaults chosen = choose_for(amount.name());
        requests.add(amount.name(), chosen.requests);
        limits.add(amount.name(), chosen.limits);
      }
    }
    return {requests.build(arena), limits.build(arena)};
  }

 private:
  // The first LimitRange with a request gives it, and the first with a limit gives that.
  [[nodiscard]] std::vector<ContainerDefaults> outcomes_for(std::string_view resource) const {
    std::vector<ContainerDefaults> outcomes;
    std::vector<Value> lone_requests;
    for (const Setting* range : ranges_) {
      const ContainerDefaults defaults = defaults_of_range(*range);
      const ContainerDefaults own{defaults.requests[resource], defaults.limits[resource]};
      if (own.limits.exists()) {
        outcomes.push_back(own);
      } else if (own.requests.exists()) {
        lone_requests.push_back(own.requests);
      }
    }
    const std::size_t with_limits = outcomes.size();
    for (const Value request : lone_requests) {
      if (with_limits == 0) outcomes.push_back({request, {}});
      for (std::size_t i = 0; i < with_limits; ++i) outcomes.push_back({request, outcomes[i].limits});
    }
    return outcomes;
  }

  // The smallest request and limit of outcomes that fit do fit together, and use the least of any quota.
  [[nodiscard]] ContainerDefaults choose_for(std::string_view resource) const {
    const std::vector<ContainerDefaults> outcomes = outcomes_for(resource);
    std::optional<ContainerDefaults> least;
    for (const ContainerDefaults& outcome : outcomes) {
      if (!fits(resource, {quantity_of(outcome.requests), quantity_of(outcome.limits)})) continue;
      if (!least) least = outcome;
      least->requests = std::ranges::min(least->requests, outcome.requests, {}, quantity_or_zero);
      least->limits = std::ranges::min(least->limits, outcome.limits, {}, quantity_or_zero);
    }
    return least.value_or(outcomes.front());
  }

  [[nodiscard]] bool fits(std::string_view resource, const Amounts& defaults) const {
    const auto is_unfit = [&](Value container) {
      const Amounts own = container_amounts(container, resource, defaults);
      const bool is_invalid =
          rules::may_overcommit(resource) ? own.limit && own.request > own.limit : own.request != own.limit;
      return is_invalid || !is_within_bounds("Container", resource, own);
    };
    return !any_container(spec_, is_unfit) &&
           is_within_bounds("Pod", resource, pod_amounts(spec_, resource, request_.release, defaults));
  }

  [[nodiscard]] bool is_within_bounds(std::string_view type, std::string_view resource,
                                      const Amounts& amounts) const {
    for (const Setting* range : ranges_) {
      for (const Bound bound : kBounds) {
        const auto allowed = amount_in(limits_item(range->object, type)[key_of(bound)], resource);
        if (allowed && breach_of(bound, *allowed, amounts) != Breach::none) return false;
      }
    }
    return true;
  }

  std::vector<const Setting*> ranges_;
  const Request& request_;
  Value spec_;
};

// Fills in defaults, and lists them as the server does in an annotation, which policies can read.
class DefaultsWriter {
 public:
  DefaultsWriter(Arena& arena, const ContainerDefaults& defaults) : arena_(arena), defaults_(defaults) {}

  Value fill_pod(Value pod) {
    Value spec = fill_list(pod["spec"], "containers", "container");
    spec = fill_list(spec, "initContainers", "init container");
    return with(arena_, with(arena_, pod, "spec", spec), {"metadata", "annotations", kLimitRangerAnnotation},
                Value::of_string(arena_.copy("LimitRanger plugin set: " + join(filled_, "; "))));
  }

 private:
  Value fill_list(Value spec, std::string_view list, std::string_view noun) {
    if (spec[list].size() == 0) return spec;
    std::vector<Value> containers;
    for (Value container : spec[list].items()) {
      container = fill(container, "requests", defaults_.requests, noun);
      containers.push_back(fill(container, "limits", defaults_.limits, noun));
    }
    return with(arena_, spec, list, Value::of_list(arena_, containers).at_offset(spec[list].offset()));
  }

  Value fill(Value container, std::string_view side, Value defaults, std::string_view noun) {
    const Value own = container["resources"][side];
    std::vector<Member> amounts(own.members().begin(), own.members().end());
    std::vector<std::string_view> added;
    for (const Member& amount : defaults.members()) {
      if (own[amount.name()].exists()) continue;
      amounts.push_back(amount);
      added.push_back(amount.name());
    }
    if (added.empty()) return container;
    std::ranges::sort(added);
    filled_.push_back(fmt::format("{} {} for {} {}", join(added, ", "), side.substr(0, side.size() - 1), noun,
                                  container["name"].text()));
    return with(arena_, container, {"resources", side},
                Value::of_map(arena_, amounts).at_offset(own.offset()));
  }

  Arena& arena_;
  ContainerDefaults defaults_;
  std::vector<std::string> filled_;
};

}  // namespace

Value LimitRanges::mutate(Arena& arena, const Request& request, Value object) const {
  if (!request.resource.is("", "Pod") || request.old.exists()) return object;
  const Value spec = object["spec"];
  const Ranges ranges = settings_.in(kLimitRangeKind, request.namespace_name);
  ContainerDefaults defaults;
  std::size_t offers = 0;
  for (const Setting* range : ranges) {
    if (!range->binds(request.stage)) continue;
    const ContainerDefaults offered = defaults_of_range(*range);
    if (!any_container(spec, [&](Value container) { return lacks_defaults(container, offered); })) continue;
    defaults = offered;
    ++offers;
  }
  if (offers == 0) return object;
  if (offers > 1) defaults = DefaultsChoice(ranges, request, spec).choose(arena);
  return DefaultsWriter(arena, defaults).fill_pod(object);
}

}  // namespace kfast::admission
