#include <limits>

#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"
#include "validate/resource_names.h"

namespace kfast::rules::pod {
namespace {

// The server keeps amounts in thousandths, rounded away from zero.
Quantity::Nanos amount_of(Value value) {
  constexpr std::int64_t kNanosPerMilli = 1'000'000;
  const Quantity quantity = quantity_or_zero(value);
  return (quantity.nanos() + quantity.sign() * (kNanosPerMilli - 1)) / kNanosPerMilli;
}

bool is_cpu_or_memory(std::string_view name) { return name == "cpu" || name == "memory"; }

bool fills_whole_pages(std::string_view name, Value amount) {
  const std::optional<Quantity> page = Quantity::parse(name.substr(kHugePages.size()));
  if (!page || page->sign() <= 0 || page->millis() % 1000 != 0) return false;
  const Quantity size = quantity_or_zero(amount);
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  return size.units() % page->units() == 0 || size > Quantity::whole(kLargest);  // The server overflows.
}

void check_amount(std::string_view name, const Field& field) {
  check_resource_amount(field, name);
  if (!check_container_resource_name(field, name)) return;
  if (is_huge_pages(name) && !fills_whole_pages(name, field.value())) {
    field.reject("must be a multiple of the page size in its name");
  }
}

bool has_cpu_or_memory(Value amounts) { return amounts["cpu"].exists() || amounts["memory"].exists(); }

// `requests_cpu_or_memory` allows for defaults.
void check_limits(const Field& limits, bool requests_cpu_or_memory) {
  for (const auto [name, limit] : limits.entries()) {
    check_amount(name, limit);
    if (is_huge_pages(name) && !requests_cpu_or_memory && !has_cpu_or_memory(limits.value())) {
      limit.reject("needs a request or a limit for cpu or memory beside it");
    }
  }
}

void check_requests(const Field& requests, const Field& limits) {
  for (const auto [name, request] : requests.entries()) {
    check_amount(name, request);
    const Value limit = limits.value()[name];
    if (!may_overcommit(name)) {
      if (!limit.exists() || amount_of(limit) != amount_of(request.value())) {
        request.reject("needs an equal limit, since this resource cannot be overcommitted");
      }
    } else if (limit.exists() && amount_of(request.value()) > amount_of(limit)) {
      request.reject("is more than its limit");
    }
  }
}

void check_used_claims(const Field& claims, const Pod& pod) {
  if (claims.is_empty() || !pod.keeps(claims, "DynamicResourceAllocation")) return;
  const ItemIndex first_uses(claims.value());
  SeenIdentities seen;
  for (const Field claim : claims.items()) {
    const Field name = claim["name"];
    const std::string_view request = claim["request"].text();
    if (require(name) && !pod.resource_claims.has(name.text())) {
      reject_unknown_name(name, pod.spec["resourceClaims"].value(), "resourceClaims");
    }
    check_text(claim["request"], kDnsLabel);
    // A use without a request covers the whole claim, and so overlaps with every other.
    const bool is_first = seen.is_new({{name.text()}, 1});
    if (!seen.is_new({{name.text(), request}}) ||
        (!is_first && (request.empty() || first_uses.find(name.text())["request"].text().empty()))) {
      claim.reject("overlaps with an earlier item");
    }
  }
}

// What the containers need at the busiest moment. `bound` is "requests" or "limits".
std::optional<Quantity::Nanos> containers_total(const Pod& pod, std::string_view bound,
                                                std::string_view name) {
  bool is_named = false;
  const auto amount_in = [&](const Field& container) {
    const Value resources = container["resources"].value();
    Value amount = resources[bound][name];
    if (!amount.exists() && pod.is_pod) amount = resources["limits"][name];
    is_named = is_named || amount.exists();
    // Capped, so that no sum overflows.
    return std::min(amount_of(amount), Quantity::Nanos{1} << 100);
  };
  Quantity::Nanos running = 0;
  Quantity::Nanos peak = 0;
  for (const Field container : pod.spec["initContainers"].items()) {
    const Quantity::Nanos amount = amount_in(container);
    peak = std::max(peak, running + amount);
    if (container["restartPolicy"].text() == "Always") running += amount;
  }
  for (const Field container : pod.spec["containers"].items()) running += amount_in(container);
  return is_named ? std::optional(std::max(peak, running)) : std::nullopt;
}

void check_covers(const Field& amount, std::optional<Quantity::Nanos> total, std::string_view bound) {
  if (total > amount_of(amount.value()))
    amount.reject("is less than the {} of the containers together", bound);
}

void check_pod_limit(std::string_view name, const Field& limit, const Pod& pod) {
  if (is_huge_pages(name)) return check_covers(limit, containers_total(pod, "limits", name), "limits");
  // A Pod's own request defaults to that of its containers.
  if (pod.is_pod && !pod.spec["resources"]["requests"].value()[name].exists()) {
    check_covers(limit, containers_total(pod, "requests", name), "requests");
  }
  for (const Field container : pod.spec["containers"].items()) {
    const Field own = container["resources"]["limits"][name];
    if (amount_of(own.value()) > amount_of(limit.value()) && own.is_set())
      own.reject("is more than the pod's limit");
  }
}

}  // namespace

void check_resources(const Field& resources, const Container& container) {
  const Field requests = resources["requests"];
  const Field limits = resources["limits"];
  check_requests(requests, limits);
  check_limits(limits, has_cpu_or_memory(requests.value()));
  check_used_claims(resources["claims"], container.pod);
}

void check_overhead(const Field& overhead) { check_limits(overhead, false); }

void check_pod_resources(const Field& resources, const Pod& pod) {
  constexpr std::size_t kMostCompared = 16;  // Each costs a pass over the containers.
  if (!pod.keeps(resources, "PodLevelResources")) return;
  const Field requests = resources["requests"];
  const Field limits = resources["limits"];
  if (pod.spec["os"]["name"].text() == "windows")
    return resources.reject(Rule::forbidden_field, "is not allowed in a Windows pod");
  forbid(resources["claims"], "for a whole pod");
  const bool gains_requests =
      pod.is_pod && (containers_total(pod, "requests", "cpu") || containers_total(pod, "requests", "memory"));
  check_requests(requests, limits);
  check_limits(limits, gains_requests || has_cpu_or_memory(requests.value()));
  for (const Field& amounts : {requests, limits}) {
    for (const auto [name, amount] : amounts.entries()) {
      if (!is_cpu_or_memory(name) && !is_huge_pages(name)) {
        amount.reject(Rule::forbidden_field,
                      "is not allowed for a whole pod: only cpu, memory and hugepages-SIZE are");
      }
    }
  }
  if (requests.size() + limits.size() > kMostCompared) return;
  for (const auto [name, request] : requests.entries()) {
    check_covers(request, containers_total(pod, "requests", name), "requests");
  }
  for (const auto [name, limit] : limits.entries()) check_pod_limit(name, limit, pod);
}

void check_resource_claims(const Field& claims, const Pod& pod) {
  if (claims.is_empty() || !pod.keeps(claims, "DynamicResourceAllocation")) return;
  if (pod.is_pod && pod.metadata["annotations"][kMirrorAnnotation].value().exists())
    forbid(claims, "in a mirror Pod");
  for (const Field claim : claims.items()) {
    require_text(claim["name"], kDnsLabel);
    check_one_member(claim, {"resourceClaimName", "resourceClaimTemplateName"});
    check_text_if_set(claim["resourceClaimName"], kDnsSubdomain);
    check_text_if_set(claim["resourceClaimTemplateName"], kDnsSubdomain);
  }
  check_unique(claims, "name");
}

void check_resize_policy(const Field& policies, const Container& container) {
  if (policies.is_empty() || !container.pod.keeps(policies, "InPlacePodVerticalScaling")) return;
  const bool runs_once = container.is_init && container.field["restartPolicy"].text() != "Always" &&
                         container.pod.has(Feature::no_resize_restart_of_init_containers);
  const bool never_restarts = container.pod.spec["restartPolicy"].text() == "Never";
  for (const Field policy : policies.items()) {
    const Field restart = policy["restartPolicy"];
    if (require(policy["resourceName"])) check_one_of(policy["resourceName"], {"cpu", "memory"});
    if (require(restart)) check_one_of(restart, {"NotRequired", "RestartContainer"});
    if (restart.text() != "RestartContainer") continue;
    if (never_restarts) {
      restart.reject("must be NotRequired when the pod's restartPolicy is Never");
    } else if (runs_once) {
      restart.reject("must be NotRequired in an init container without restartPolicy: Always");
    }
  }
  check_unique(policies, "resourceName");
}

}  // namespace kfast::rules::pod
