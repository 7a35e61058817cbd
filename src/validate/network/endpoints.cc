#include "base/pieces.h"
#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/network/common.h"
#include "validate/network/kinds.h"

namespace kfast::rules::network {
namespace {

bool is_full_domain_name(std::string_view text) {
  if (text.ends_with('.')) text.remove_suffix(1);
  for (const std::string_view label : Pieces(text, '.')) {
    if (!is_dns_label(label)) return false;
  }
  return is_dns_subdomain(text) && contains(text, ".");
}

constexpr TextRule kFullDomainName{is_full_domain_name, "a lower-case domain name with at least two labels"};

void check_slice_address(const Field& field, std::string_view type, const Subject& slice) {
  if (type == "FQDN") {
    check_text(field, field.text(), kFullDomainName);
    return;
  }
  check_routable_ip(field, slice);
  const std::optional<IpAddress> address = parse_lenient_ip(field.text());
  if (!address) return;
  if (address->is_v6 != (type == "IPv6")) {
    field.reject("must be an {} address, as addressType says", type);
  } else if (address->is_v6 && slice.minor >= 33) {
    check_text(field, kCanonicalIp);
  }
}

void check_hints(const Field& hints, const TextRule& name_rule) {
  check_most_items(hints, 8);
  check_unique(hints, "name");
  for (const Field hint : hints.items()) check_text(hint["name"], hint["name"].text(), name_rule);
}

void check_slice_endpoint(const Field& endpoint, std::string_view type, const Subject& slice) {
  require(endpoint["addresses"]);
  check_most_items(endpoint["addresses"], 100);
  for (const Field address : endpoint["addresses"].items()) check_slice_address(address, type, slice);
  check_text_if_set(endpoint["hostname"], kDnsLabel);
  check_text_if_set(endpoint["nodeName"], kDnsSubdomain);
  check_hints(endpoint["hints"]["forZones"], kLabelValue);
  const Field nodes = endpoint["hints"]["forNodes"];
  const auto has_nodes = [](Value old) { return old["hints"]["forNodes"].is_set(); };
  if (nodes.is_set() && (std::ranges::any_of(slice.old["endpoints"].items(), has_nodes) ||
                         is_kept(nodes, slice, "PreferSameTrafficDistribution"))) {
    check_hints(nodes, kDnsSubdomain);
  }
}

}  // namespace

void check_endpoints(const Subject& endpoints) {
  for (const Field subset : endpoints.object["subsets"].items()) {
    if (subset["addresses"].is_empty() && subset["notReadyAddresses"].is_empty()) {
      subset.reject("needs addresses or notReadyAddresses");
    }
    for (const std::string_view key : {"addresses", "notReadyAddresses"}) {
      for (const Field address : subset[key].items()) {
        check_routable_ip(address["ip"], endpoints);
        check_text(address["hostname"], kDnsLabel);
        check_text_if_set(address["nodeName"], kDnsSubdomain);
      }
    }
    for (const Field port : subset["ports"].items()) check_served_port(port, subset["ports"].size() == 1);
  }
}

void check_endpoint_slice(const Subject& slice) {
  const Field type = slice.object["addressType"];
  const Field endpoints = slice.object["endpoints"];
  check_most_items(endpoints, 1000);
  // Endpoints that an update leaves alone may stem from a more lenient server.
  const bool are_new = endpoints.value() != slice.old["endpoints"];
  if (require(type) && check_one_of(type, {"IPv4", "IPv6", "FQDN"}) && are_new) {
    for (const Field endpoint : endpoints.items()) check_slice_endpoint(endpoint, type.text(), slice);
  }
  const Field ports = slice.object["ports"];
  check_most_items(ports, 20000);
  check_unique(ports, "name");
  for (const Field port : ports.items()) {
    check_text(port["name"], kDnsLabel);
    check_protocol(port["protocol"]);
    check_text_if_set(port["appProtocol"], kQualifiedName);
  }
}

void check_endpoint_slice_update(const Subject& slice) {
  check_unchanged(slice.object["addressType"], slice.old["addressType"]);
}

}  // namespace kfast::rules::network
