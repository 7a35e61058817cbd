#include "validate/metadata.h"
#include "validate/network/common.h"
#include "validate/network/kinds.h"

namespace kfast::rules::network {
namespace {

bool is_strictly_inside(const IpRange& inner, const IpRange& outer) {
  const IpAddress start = outer.address.masked(outer.prefix).unmapped();
  const IpRange native{start, outer.prefix - (outer.address.bits() - start.bits())};
  return inner.prefix > outer.prefix && native.contains(inner.address.masked(inner.prefix).unmapped());
}

void check_ip_block(const Field& block, const Subject& policy) {
  if (require(block["cidr"])) check_ip_range(block["cidr"], block["cidr"].text(), policy);
  const std::optional<IpRange> whole = parse_lenient_range(block["cidr"].text());
  for (const Field exception : block["except"].items()) {
    const std::optional<IpRange> part = parse_lenient_range(exception.text());
    if (check_ip_range(exception, exception.text(), policy) && part && whole &&
        !is_strictly_inside(*part, *whole)) {
      exception.reject("must be a smaller range inside {}", block["cidr"].text());
    }
  }
}

void check_peer(const Field& peer, const Subject& policy) {
  const bool has_selector = peer["podSelector"].is_set() || peer["namespaceSelector"].is_set();
  if (has_selector == peer["ipBlock"].is_set()) {
    peer.reject(Rule::required_field,
                "needs either an ipBlock, or a podSelector, a namespaceSelector or both");
  }
  check_label_selector(peer["podSelector"]);
  check_label_selector(peer["namespaceSelector"]);
  if (peer["ipBlock"].is_set()) check_ip_block(peer["ipBlock"], policy);
}

void check_policy_port(const Field& entry) {
  const Field port = entry["port"];
  const Field end = entry["endPort"];
  check_protocol(entry["protocol"]);
  check_port_number_or_name(port);
  if (!port.value().is_integer()) {
    forbid(end, "unless port is a number");
  } else if (check_port_number(end) && end.integer(port.integer()) < port.integer()) {
    end.reject("{} is below the port, {}", end.integer(), port.integer());
  }
}

void check_policy_rules(const Field& rules, std::string_view peers_key, const Subject& policy) {
  for (const Field rule : rules.items()) {
    for (const Field port : rule["ports"].items()) check_policy_port(port);
    for (const Field peer : rule[peers_key].items()) check_peer(peer, policy);
  }
}

}  // namespace

void check_network_policy(const Subject& policy) {
  const Field spec = policy.object["spec"];
  // A spec that an update leaves alone may stem from a more lenient server.
  if (spec.value() == policy.old["spec"]) return;
  check_label_selector(spec["podSelector"]);
  check_policy_rules(spec["ingress"], "from", policy);
  check_policy_rules(spec["egress"], "to", policy);
  check_most_items(spec["policyTypes"], 2);
  for (const Field type : spec["policyTypes"].items()) check_one_of(type, type.text(), {"Ingress", "Egress"});
}

}  // namespace kfast::rules::network
