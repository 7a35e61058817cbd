#include "defaults/type_defaults.h"

namespace kfast::defaults {
namespace {

void default_session_affinity(Draft& spec) {
  spec.fill("sessionAffinity", "None");
  const std::string_view affinity = spec["sessionAffinity"].text();
  if (affinity == "None") spec.set("sessionAffinityConfig", Value());
  if (affinity != "ClientIP") return;
  spec.edit("sessionAffinityConfig", [](Draft& config) {
    config.edit("clientIP", [](Draft& client) { client.fill_integer("timeoutSeconds", 10800); });
  });
}

void default_service_spec(Draft& spec) {
  default_session_affinity(spec);
  spec.fill("type", "ClusterIP");
  const std::string_view type = spec["type"].text();
  const bool has_node_ports = type == "NodePort" || type == "LoadBalancer";
  if (has_node_ports || (type == "ClusterIP" && spec["externalIPs"].exists()))
    spec.fill("externalTrafficPolicy", "Cluster");
  if (has_node_ports || type == "ClusterIP") spec.fill("internalTrafficPolicy", "Cluster");
  if (type == "LoadBalancer") spec.fill_bool("allocateLoadBalancerNodePorts", true);
}

}  // namespace

void default_service(Draft& service) {
  service.edit("spec", default_service_spec);
  if (service["spec"]["type"].text() != "LoadBalancer") return;
  service.edit("status", [](Draft& status) {
    status.edit("loadBalancer", [](Draft& balancer) {
      balancer.edit_items("ingress", [](Draft& ingress) {
        if (ingress["ip"].exists()) ingress.fill("ipMode", "VIP");
      });
    });
  });
}

void default_service_port(Draft& port) {
  const Value target = port["targetPort"];
  if (target == Value::of_integer(0) || target == Value::of_string("")) port.set("targetPort", port["port"]);
}

void default_endpoint_port(Draft& port) {
  port.fill("protocol", "TCP");
  if (port.context().resource.kind == "EndpointSlice") port.fill("name", "");
}

void default_network_policy_spec(Draft& spec) {
  const Value ingress = Value::of_string("Ingress");
  spec.fill("policyTypes", spec["egress"].exists() ? spec.list_of({ingress, Value::of_string("Egress")})
                                                   : spec.list_of({ingress}));
}

}  // namespace kfast::defaults
