#include <fmt/core.h>

#include <set>

#include "base/ip.h"
#include "review/effects.h"
#include "review/listed.h"
#include "value/edit.h"

namespace kfast::review {
namespace {

// The ways in from outside the cluster, each in words.
using Ways = std::set<std::string>;

std::string_view host_or_any(Value host) { return host.text().empty() ? "any host" : host.text(); }

// The clouds' annotations that keep a load balancer on a private network.
bool is_internal_balancer(Value service) {
  return std::ranges::any_of(service["metadata"]["annotations"].members(), [](const Member& one) {
    const std::string value = to_lower(one.value.text());
    return contains(one.name(), "load-balancer") &&
           (value == "internal" || (one.name().ends_with("-internal") && value != "false"));
  });
}

Ways ways_into_service(Value service) {
  const Value spec = service["spec"];
  const std::string_view type = spec["type"].text();
  Ways ways;
  for (const Value port : spec["ports"].items()) {
    const std::string number =
        fmt::format("port {}{}", port["port"].integer(), port["protocol"].text() == "UDP" ? "/UDP" : "");
    if (type == "LoadBalancer") ways.insert(number + " through a load balancer");
    if (type == "NodePort") ways.insert(number + " on every node");
    for (const Value address : spec["externalIPs"].items())
      ways.insert(fmt::format("{} at {}", number, address.text()));
  }
  return ways;
}

Ways ways_into_ingress(Value ingress) {
  Ways ways;
  if (ingress["spec"]["defaultBackend"].is_set()) ways.insert("any host");
  for (const Value rule : ingress["spec"]["rules"].items()) {
    for (const Value path : rule["http"]["paths"].items())
      ways.insert(fmt::format("{} at {}", path["path"].text().empty() ? "/" : path["path"].text(),
                              host_or_any(rule["host"])));
  }
  return ways;
}

Ways ways_into_route(Value route) {
  const Value spec = route["spec"];
  std::vector<std::string> paths;
  for (const Value rule : spec["rules"].items()) {
    if (rule["matches"].size() == 0) paths.emplace_back("/");
    for (const Value match : rule["matches"].items()) {
      const std::string_view path = match["path"]["value"].text();
      paths.emplace_back(path.empty() ? "/" : path);
    }
  }
  const Value no_host = Value::null();
  Ways ways;
  for (const Value parent : spec["parentRefs"].items()) {
    // A route whose parent is a Service only steers traffic within a mesh.
    if (parent["kind"].text() == "Service") continue;
    for (const Value host :
         spec["hostnames"].size() > 0 ? spec["hostnames"].items() : std::span(&no_host, 1)) {
      for (const std::string& path : paths)
        ways.insert(fmt::format("{} at {} through {}", path, host_or_any(host), parent["name"].text()));
    }
  }
  return ways;
}

Ways ways_into(const Resource& resource, Value object) {
  if (!object.exists()) return {};
  if (resource.is("", "Service")) return ways_into_service(object);
  if (resource.is("networking.k8s.io", "Ingress")) return ways_into_ingress(object);
  const Value spec = object["spec"];
  if (resource.is("route.openshift.io", "Route"))
    return {fmt::format("{}{}", host_or_any(spec["host"]), spec["path"].text())};
  if (resource.group != "gateway.networking.k8s.io") return {};
  if (resource.kind.ends_with("Route")) return ways_into_route(object);
  Ways ways;
  for (const Value listener : spec["listeners"].items())
    ways.insert(fmt::format("port {} for {}", listener["port"].integer(), host_or_any(listener["hostname"])));
  return ways;
}

bool is_within_range(Value inner, Value outer) {
  const auto part = IpRange::parse(trim(inner.text()));
  const auto whole = IpRange::parse(trim(outer.text()));
  return part && whole && whole->prefix <= part->prefix && whole->contains(part->address);
}

// For a load balancer that was there before.
std::string wider_audience(Value before, Value after) {
  if (before["spec"]["type"].text() != "LoadBalancer" || after["spec"]["type"].text() != "LoadBalancer")
    return "";
  if (is_internal_balancer(before) && !is_internal_balancer(after))
    return "its load balancer is no longer internal";
  const Value old_ranges = before["spec"]["loadBalancerSourceRanges"];
  const Value ranges = after["spec"]["loadBalancerSourceRanges"];
  if (old_ranges.size() == 0) return "";
  if (ranges.size() == 0) return "its load balancer now takes traffic from any address";
  std::vector<std::string> added;
  for (const Value range : ranges.items()) {
    if (std::ranges::none_of(old_ranges.items(), [&](Value old) { return is_within_range(range, old); }))
      added.emplace_back(range.text());
  }
  return added.empty() ? "" : "its load balancer now takes traffic from " + listed(std::move(added));
}

}  // namespace

std::string gained_exposure(const Transition& transition) {
  const Resource& resource = transition.resource;
  Ways old = ways_into(resource, transition.before);
  // A load balancer's ports are open on the nodes already.
  if (resource.is("", "Service") && transition.before["spec"]["type"].text() == "LoadBalancer") {
    Arena arena;
    old.merge(
        ways_into_service(with(arena, transition.before, {"spec", "type"}, Value::of_string("NodePort"))));
  }
  std::vector<std::string> added;
  std::ranges::set_difference(ways_into(resource, transition.after), old, std::back_inserter(added));
  if (!added.empty()) return "it opens " + listed(std::move(added));
  return resource.is("", "Service") ? wider_audience(transition.before, transition.after) : "";
}

}  // namespace kfast::review
