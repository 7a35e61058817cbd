#include "admission/quota_measures.h"

#include <algorithm>

#include "admission/pod_resources.h"
#include "base/scan.h"
#include "base/text.h"
#include "validate/resource_names.h"
#include "value/quantities.h"

namespace kfast::admission {
namespace {

// The name of a class before `suffix`, or empty.
std::string_view class_before(std::string_view name, std::string_view suffix) {
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : std::string_view();
}

Measure pod_measure(std::string_view name) {
  using enum Measure::Sort;
  if (take_prefix(name, "limits."))
    return rules::is_compute_resource(name) ? Measure{pod_limits, "pods", "", name} : Measure();
  const bool is_request = take_prefix(name, "requests.");
  const bool is_counted = rules::is_compute_resource(name) || rules::is_huge_pages(name) ||
                          (is_request && !rules::may_overcommit(name));
  return is_counted ? Measure{pod_requests, "pods", "", name} : Measure();
}

Quantity pod_total(Value spec, std::string_view side, std::string_view resource, const Release& release) {
  std::optional<Quantity> total = amount_in(pod_level_resources(spec, release)[side], resource);
  if (!total) total = containers_peak(spec, side, resource);
  // A Pod without a limit stays without one.
  if (side == "limits" && total.value_or(Quantity()).sign() == 0) return {};
  return total.value_or(Quantity()) + quantity_or_zero(spec["overhead"][resource]);
}

std::string_view storage_class_of(Value claim) {
  const Value annotated = claim["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"];
  return (annotated.exists() ? annotated : claim["spec"]["storageClassName"]).text();
}

// In whole bytes. A claim that was shrunk after a failed expansion still holds what it was given.
Quantity storage_of(Value claim, Value status) {
  const Quantity size = std::max(quantity_or_zero(claim["spec"]["resources"]["requests"]["storage"]),
                                 quantity_or_zero(status["allocatedResources"]["storage"]));
  return size.is_whole() ? size : Quantity::whole(size.units());
}

std::int64_t node_ports_of(Value spec) {
  if (!is_one_of(spec["type"].text(), {"NodePort", "LoadBalancer"})) return 0;
  const bool allocates = spec["type"].text() == "NodePort" || spec["allocateLoadBalancerNodePorts"].is_true();
  return std::ranges::count_if(spec["ports"].items(),
                               [&](Value port) { return allocates || port["nodePort"].integer() != 0; });
}

// The most devices of the class that a ResourceClaim may get.
std::int64_t devices_of(Value spec, std::string_view class_name) {
  constexpr std::int64_t kMostInClaim = 32;
  const auto count_of = [&](Value request) -> std::int64_t {
    if (request["deviceClassName"].text() != class_name) return 0;
    if (request["allocationMode"].text() == "All") return kMostInClaim;
    return std::clamp<std::int64_t>(request["count"].integer(1), 0, INT32_MAX);
  };
  std::int64_t total = 0;
  for (const Value request : spec["devices"]["requests"].items()) {
    std::int64_t most = count_of(request["exactly"].is_set() ? request["exactly"] : request);
    for (const Value choice : request["firstAvailable"].items()) most = std::max(most, count_of(choice));
    total += most;
  }
  return total;
}

}  // namespace

Measure Measure::of(std::string_view name) {
  using enum Sort;
  if (take_prefix(name, "count/")) {
    const auto [plural, group] = cut(name, '.');
    return is_one_of(name, {"events", "events.events.k8s.io"}) ? Measure() : Measure{objects, plural, group};
  }
  if (is_one_of(name, {"configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas",
                       "secrets", "services"}))
    return {objects, name};
  if (name == "pods") return {running_pods, name};
  if (name == "services.nodeports") return {node_ports, "services"};
  if (name == "services.loadbalancers") return {load_balancers, "services"};
  if (name == "requests.storage") return {storage, "persistentvolumeclaims"};
  if (const auto of = class_before(name, ".storageclass.storage.k8s.io/requests.storage"); !of.empty())
    return {storage, "persistentvolumeclaims", "", of};
  if (const auto of = class_before(name, ".storageclass.storage.k8s.io/persistentvolumeclaims"); !of.empty())
    return {claims_of_class, "persistentvolumeclaims", "", of};
  if (const auto of = class_before(name, ".deviceclass.resource.k8s.io/devices"); !of.empty())
    return {devices, "resourceclaims", "resource.k8s.io", of};
  return pod_measure(name);
}

Quantity Measure::amount_of(const Request& request, Value object) const {
  const Value spec = object["spec"];
  const Value status = request.old["status"];
  const auto one_if = [](bool counts) { return Quantity::whole(counts ? 1 : 0); };
  const bool has_ended = is_one_of(status["phase"].text(), {"Succeeded", "Failed"});
  switch (sort) {
    case Sort::objects:
      return one_if(request.resource.is_stored);
    case Sort::running_pods:
      return one_if(!has_ended);
    case Sort::pod_requests:
    case Sort::pod_limits:
      if (has_ended) return {};
      return pod_total(spec, sort == Sort::pod_limits ? "limits" : "requests", subject, request.release);
    case Sort::claims_of_class:
      return one_if(storage_class_of(object) == subject);
    case Sort::storage:
      return subject.empty() || storage_class_of(object) == subject ? storage_of(object, status) : Quantity();
    case Sort::node_ports:
      return Quantity::whole(node_ports_of(spec));
    case Sort::load_balancers:
      return one_if(spec["type"].text() == "LoadBalancer");
    case Sort::devices:
      return Quantity::whole(devices_of(spec, subject));
  }
  return {};
}

}  // namespace kfast::admission
