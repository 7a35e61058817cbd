#include "base/pieces.h"
#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/metadata.h"
#include "validate/network/common.h"
#include "validate/network/kinds.h"

namespace kfast::rules::network {
namespace {

struct Service {
  explicit Service(const Subject& subject)
      : owner(subject),
        spec(subject.object["spec"]),
        annotations(subject.object["metadata"]["annotations"]),
        old_spec(subject.old["spec"]),
        type(spec["type"].text_or("ClusterIP")),
        cluster_ip(spec["clusterIP"].text_or(old_spec["clusterIP"].text())) {}

  [[nodiscard]] bool is_balanced() const { return type == "LoadBalancer"; }
  [[nodiscard]] bool is_on_nodes() const { return type == "NodePort" || is_balanced(); }
  [[nodiscard]] bool is_headless() const { return cluster_ip == "None"; }
  [[nodiscard]] bool has_health_check() const {
    return is_balanced() && spec["externalTrafficPolicy"].text() == "Local";
  }
  /// When an update leaves no use for a field, the server clears it, unless the update also changes it.
  [[nodiscard]] bool is_as_before(std::string_view key) const {
    return old_spec[key].is_set() && spec[key].value() == old_spec[key];
  }
  void forbid_unless_left_over(std::string_view key, std::string_view circumstance) const {
    if (!is_as_before(key)) forbid(spec[key], circumstance);
  }

  const Subject& owner;
  Field spec;
  Field annotations;
  Value old_spec;
  std::string_view type;
  std::string_view cluster_ip;  // An update that leaves it out keeps the live one.
};

std::string_view protocol_of(Value port) {
  return port["protocol"].text().empty() ? "TCP" : port["protocol"].text();
}

std::string_view family_of(const IpAddress& address) { return address.is_v6 ? "IPv6" : "IPv4"; }

void check_node_port(const Service& service, const Field& node_port) {
  const std::int64_t number = node_port.integer();
  if (number == 0) return;
  const auto has_it = [&](Value port) { return port["nodePort"].integer() == number; };
  if (service.type == "ClusterIP" && std::ranges::none_of(service.old_spec["ports"].items(), has_it)) {
    forbid(node_port, "unless the type is NodePort or LoadBalancer");
  } else if (service.is_on_nodes() && (number < 1 || number > 65535)) {
    // No error, since the server's dry run lets it pass.
    node_port.report(Severity::warning, Rule::doubtful_value,
                     fmt::format("{} is not a port, so it cannot be allocated", number));
  } else if (service.has_health_check() && number == service.spec["healthCheckNodePort"].integer()) {
    node_port.reject(Rule::duplicate_item, "{} is also the healthCheckNodePort", number);
  }
}

// A new Service gets a node port for each port number, so only protocols of one number can share one.
void check_shared_node_ports(const Field& ports) {
  constexpr std::size_t kMostCompared = 256;
  for (std::size_t i = 1; i < std::min(ports.size(), kMostCompared); ++i) {
    const Field port = ports.at(i);
    const auto conflicts = [&](Value earlier) {
      return earlier["nodePort"] == port["nodePort"].value() && earlier["port"] != port["port"].value() &&
             protocol_of(earlier) != protocol_of(port.value());
    };
    if (port["nodePort"].integer() != 0 && std::ranges::any_of(ports.value().items().first(i), conflicts)) {
      port["nodePort"].reject("is taken by an earlier item with another port");
    }
  }
}

void check_service_ports(const Service& service) {
  constexpr std::int64_t kKubeletPort = 10250;
  const Field ports = service.spec["ports"];
  if (!service.is_headless() && service.type != "ExternalName") require(ports);
  for (const Field port : ports.items()) {
    check_served_port(port, ports.size() == 1);
    const Field target = port["targetPort"];
    if (target.integer() != 0 || !target.text().empty()) check_port_number_or_name(target);
    check_node_port(service, port["nodePort"]);
    if (service.owner.minor <= 32 && service.is_balanced() && port["port"].integer() == kKubeletPort) {
      port["port"].reject("is the kubelet's, which a load balancer may not expose before Kubernetes 1.33");
    }
  }
  check_unique(ports, "name", [](Value port) {
    return port["name"].text().empty() ? std::nullopt : std::optional(Identity{{port["name"].text()}});
  });
  check_unique(ports, "port and protocol", [](Value port) {
    return std::optional(Identity{{protocol_of(port)}, port["port"].integer()});
  });
  if (service.type == "ClusterIP") return;
  if (service.is_on_nodes() && !service.old_spec.exists()) check_shared_node_ports(ports);
  check_unique(ports, "nodePort and protocol", [](Value port) {
    const std::int64_t number = port["nodePort"].integer();
    return number == 0 ? std::nullopt : std::optional(Identity{{protocol_of(port)}, number});
  });
}

void check_external_name(const Service& service) {
  const Field name = service.spec["externalName"];
  const std::string_view text = name.text();
  if (require(name))
    check_text(name, text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0)), kDnsSubdomain);
  constexpr std::string_view kCircumstance = "with the type ExternalName";
  for (const std::string_view key : {"clusterIP", "clusterIPs", "ipFamilies"}) {
    if (!service.spec[key].is_empty()) service.forbid_unless_left_over(key, kCircumstance);
  }
  service.forbid_unless_left_over("ipFamilyPolicy", kCircumstance);
}

void check_cluster_ips(const Service& service) {
  const Field first = service.spec["clusterIP"];
  const Field all = service.spec["clusterIPs"];
  if (!service.is_headless()) {
    if (!first.is_empty()) check_ip(first, first.text(), service.owner);
  } else if (service.is_on_nodes()) {
    first.reject("may not be None with the type {}", service.type);
  }
  if (all.is_empty() || service.is_as_before("clusterIPs")) return;
  if (all.at(0).text() != service.cluster_ip || service.cluster_ip.empty()) {
    all.reject("must start with the value of clusterIP, which must be set");
  } else if (all.size() > (service.is_headless() ? 1U : 2U)) {
    all.reject("may hold None alone, or one address of each family");
  } else if (all.size() == 2 && check_ip(all.at(1), all.at(1).text(), service.owner)) {
    const std::optional<IpAddress> one = parse_lenient_ip(all.at(0).text());
    const std::optional<IpAddress> other = parse_lenient_ip(all.at(1).text());
    if (one && other && one->is_v6 == other->is_v6)
      all.reject("may hold only one {} address", family_of(*one));
  }
}

void check_ip_families(const Service& service) {
  const Field families = service.spec["ipFamilies"];
  const Field addresses = service.spec["clusterIPs"];
  for (const Field family : families.items()) check_one_of(family, family.text(), {"IPv4", "IPv6"});
  check_unique(families);
  for (std::size_t i = 0; i < std::min(families.size(), std::max<std::size_t>(addresses.size(), 1)); ++i) {
    const std::optional<IpAddress> address =
        parse_lenient_ip(i == 0 ? service.cluster_ip : addresses.at(i).text());
    if (address && families.at(i).text() != family_of(*address)) {
      families.at(i).reject("must be {}, as the cluster IP in the same place is", family_of(*address));
    }
  }

  const Field policy = service.spec["ipFamilyPolicy"];
  check_one_of_if_set(policy, {"SingleStack", "PreferDualStack", "RequireDualStack"});
  const bool may_default_to_dual =
      service.old_spec.exists() || (service.is_headless() && service.spec["selector"].is_empty());
  if (policy.is_set() ? policy.text() != "SingleStack" : may_default_to_dual) return;
  for (const std::string_view key : {"clusterIPs", "ipFamilies"}) {
    if (service.spec[key].size() == 2 && !service.is_as_before(key)) {
      policy.reject("must be PreferDualStack or RequireDualStack, since there are two {}", key);
    }
  }
}

void check_source_ranges(const Service& service) {
  const Field listed = service.spec["loadBalancerSourceRanges"];
  const Field ranges = listed.is_empty()
                           ? service.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]
                           : listed;
  if (!service.is_balanced()) forbid(ranges, "unless the type is LoadBalancer");
  for (const Field range : ranges.items()) check_ip_range(range, trim(range.text()), service.owner);
  if (const std::string_view text = trim(ranges.text()); !text.empty()) {
    for (const std::string_view range : Pieces(text, ',')) check_ip_range(ranges, trim(range), service.owner);
  }
}

void check_load_balancing(const Service& service) {
  check_source_ranges(service);
  check_text_if_set(service.spec["loadBalancerClass"], kQualifiedName);
  if (!service.is_balanced()) {
    service.forbid_unless_left_over("loadBalancerClass", "unless the type is LoadBalancer");
    service.forbid_unless_left_over("allocateLoadBalancerNodePorts", "unless the type is LoadBalancer");
  }
  if (service.spec["healthCheckNodePort"].integer() == 0) return;
  if (service.has_health_check()) {
    check_port_number(service.spec["healthCheckNodePort"]);
  } else {
    service.forbid_unless_left_over("healthCheckNodePort",
                                    "unless the type is LoadBalancer and externalTrafficPolicy is Local");
  }
}

void check_distribution(const Service& service) {
  const Field choice = service.spec["trafficDistribution"];
  if (!choice.is_set() || service.is_as_before("trafficDistribution")) return;
  if (!service.old_spec["trafficDistribution"].is_set() &&
      !is_kept(choice, service.owner, "ServiceTrafficDistribution")) {
    return;
  }
  if (has(service.owner, "PreferSameTrafficDistribution")) {
    check_one_of_if_set(choice, {"PreferClose", "PreferSameZone", "PreferSameNode"});
  } else {
    check_one_of_if_set(choice, {"PreferClose"});
  }
}

void check_traffic(const Service& service) {
  const Field& spec = service.spec;
  for (const Field address : spec["externalIPs"].items()) check_routable_ip(address, service.owner);
  if (service.is_on_nodes() || (service.type == "ClusterIP" && !spec["externalIPs"].is_empty())) {
    check_one_of(spec["externalTrafficPolicy"], {"Cluster", "Local"});
  } else if (!spec["externalTrafficPolicy"].is_empty()) {
    service.forbid_unless_left_over("externalTrafficPolicy", "on a Service that takes no external traffic");
  }
  check_one_of_if_set(spec["internalTrafficPolicy"], {"Cluster", "Local"});
  check_distribution(service);
  check_one_of(spec["sessionAffinity"], {"None", "ClientIP"});
  if (spec["sessionAffinity"].text() == "ClientIP") {
    check_range(spec["sessionAffinityConfig"]["clientIP"]["timeoutSeconds"], 1, 86400);
  }
  const Field mode = service.annotations["service.kubernetes.io/topology-mode"];
  const Field hints = service.annotations["service.kubernetes.io/topology-aware-hints"];
  if (mode.value().exists() && hints.value().exists() && mode.text() != hints.text()) {
    mode.reject("must agree with the older annotation service.kubernetes.io/topology-aware-hints");
  }
}

// The first family stays for good; a second may come and go.
void check_families_update(const Service& service) {
  const Value old_policy = service.old_spec["ipFamilyPolicy"];
  const bool is_single = service.spec["ipFamilyPolicy"].text_or(old_policy.text()) == "SingleStack";
  for (const std::string_view key : {"clusterIPs", "ipFamilies"}) {
    const Field list = service.spec[key];
    const std::span<const Value> old = service.old_spec[key].items();
    if (!is_single && list.size() == 1 && old.size() == 2)
      list.reject("can lose its second item only with the ipFamilyPolicy SingleStack");
    if (service.is_headless()) continue;
    for (std::size_t i = 0; i < std::min<std::size_t>({list.size(), old.size(), is_single ? 1U : 2U}); ++i)
      check_unchanged(list.at(i), old[i]);
  }
}

}  // namespace

void check_service(const Subject& subject) {
  // Here rather than in the name rule, which sees no gates.
  const bool needs_letter = !subject.old.exists() && !has(subject, "RelaxedServiceNameValidation");
  for (const std::string_view key : {"name", "generateName"}) {
    const Field name = subject.object["metadata"][key];
    if (needs_letter && !name.is_empty() && is_digit(name.text()[0])) name.reject("must start with a letter");
  }
  const Service service(subject);
  if (!check_one_of(service.spec["type"], {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"})) return;
  check_labels(service.spec["selector"]);
  check_service_ports(service);
  if (service.type == "ExternalName") {
    check_external_name(service);
  } else {
    check_cluster_ips(service);
    check_ip_families(service);
  }
  check_load_balancing(service);
  check_traffic(service);
}

void check_service_update(const Subject& subject) {
  const Service service(subject);
  const Value old = service.old_spec;
  if (service.type != "ExternalName" && !old["clusterIP"].text().empty()) {
    check_unchanged(service.spec["clusterIP"], old["clusterIP"], old["clusterIP"].text());
    check_families_update(service);
  }
  if (!service.is_balanced() || old["type"].text() != "LoadBalancer") return;
  check_unchanged(service.spec["loadBalancerClass"], old["loadBalancerClass"]);
  const Field health_port = service.spec["healthCheckNodePort"];
  if (service.has_health_check() && health_port.integer() != 0 && old["healthCheckNodePort"].is_set()) {
    check_unchanged(health_port, old["healthCheckNodePort"]);
  }
}

}  // namespace kfast::rules::network
