#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"

namespace kfast::rules::warnings {
namespace {

void check_addresses(const Field& list, const Subject& subject) {
  for (const Field address : list.items()) check_address(address, subject);
}

void warn_if_given(const Field& field, std::string_view circumstance) {
  if (!field.is_empty()) warn(field, Rule::ignored_field, fmt::format("has no effect {}", circumstance));
}

void check_unused_service_fields(const Field& spec, const Subject& service) {
  constexpr std::string_view kHeadless = "in a headless Service";
  const std::string_view type = spec["type"].text_or("ClusterIP");
  const Field external_ips = spec["externalIPs"];
  if (type != "ExternalName") warn_if_given(spec["externalName"], "unless the type is ExternalName");
  if (type == "ExternalName") {
    warn_if_given(external_ips, "when the type is ExternalName");
  } else if (type == "ClusterIP" &&
             spec["clusterIP"].text_or(service.old["spec"]["clusterIP"].text()) == "None") {
    if (!sends(service, Since::headless_fields)) return;
    warn_if_given(spec["loadBalancerIP"], kHeadless);
    warn_if_given(external_ips, kHeadless);
    if (spec["sessionAffinity"].text() != "None") warn_if_given(spec["sessionAffinity"], kHeadless);
  } else if (!external_ips.is_empty() && sends(service, Since::external_ips)) {
    warn(external_ips, Rule::deprecated_field, "is deprecated, and some clusters do not implement it",
         "use a load balancer or a Gateway");
  }
}

void check_peers(const Field& rules, std::string_view direction, const Subject& policy) {
  for (const Field rule : rules.items()) {
    for (const Field peer : rule[direction].items()) {
      const Field block = peer["ipBlock"];
      if (!block.is_set()) continue;
      check_address_range(block["cidr"], policy);
      for (const Field range : block["except"].items()) check_address_range(range, policy);
    }
  }
}

}  // namespace

void check_service(const Subject& service) {
  check_annotation(service.object["metadata"], "service.kubernetes.io/topology-aware-hints",
                   "the annotation service.kubernetes.io/topology-mode");
  const Field spec = service.object["spec"];
  check_unused_service_fields(spec, service);
  if (spec["clusterIP"].text() != "None") {
    check_addresses(spec["clusterIPs"], service);
    if (spec["clusterIPs"].size() == 0 && spec["clusterIP"].is_set())
      check_address(spec["clusterIP"], service);
  }
  for (const auto [key, field] : spec.entries()) {
    if (key == "externalIPs") {
      check_addresses(field, service);
    } else if (key == "loadBalancerIP") {
      check_address(field, service);
    } else if (key == "loadBalancerSourceRanges") {
      for (const Field range : field.items()) check_address_range(range, service);
    } else if (key == "trafficDistribution" && field.text() == "PreferClose" &&
               sends(service, Since::prefer_close)) {
      warn(field, Rule::deprecated_field, "PreferClose is deprecated",
           "use PreferSameZone, which is the same");
    }
  }
}

void check_endpoints(const Subject& endpoints) {
  const Field labels = endpoints.object["metadata"]["labels"];
  if (!sends(endpoints, Since::addresses_in_all_kinds) ||
      labels["endpoints.kubernetes.io/managed-by"].text() == "endpoint-controller") {
    return;
  }
  for (const Field subset : endpoints.object["subsets"].items()) {
    for (const Field& list : {subset["addresses"], subset["notReadyAddresses"]}) {
      for (const Field address : list.items()) check_address(address["ip"], endpoints);
    }
  }
}

void check_endpoint_slice(const Subject& slice) {
  const Field type = slice.object["addressType"];
  if (type.text() == "FQDN" && !slice.old.exists())
    warn(type, Rule::deprecated_field, "FQDN is deprecated", "use a Service of type ExternalName");
  const Field manager = slice.object["metadata"]["labels"]["endpointslice.kubernetes.io/managed-by"];
  if (!sends(slice, Since::addresses_in_all_kinds) ||
      is_one_of(manager.text(),
                {"endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"})) {
    return;
  }
  for (const Field endpoint : slice.object["endpoints"].items())
    check_addresses(endpoint["addresses"], slice);
}

void check_ingress(const Subject& ingress) {
  if (!ingress.old.exists() && !ingress.object["spec"]["ingressClassName"].is_set())
    check_annotation(ingress.object["metadata"], "kubernetes.io/ingress.class", "spec.ingressClassName");
}

void check_network_policy(const Subject& policy) {
  if (!sends(policy, Since::addresses_in_all_kinds)) return;
  check_peers(policy.object["spec"]["ingress"], "from", policy);
  check_peers(policy.object["spec"]["egress"], "to", policy);
}

}  // namespace kfast::rules::warnings
