#include "validate/network/common.h"

#include "base/text.h"

namespace kfast::rules::network {
namespace {

// Empty for an ordinary address.
std::string_view special_use(const IpAddress& address) {
  if (address.is_unspecified()) return "the unspecified";
  if (address.is_loopback()) return "a loopback";
  if (address.is_link_local_unicast()) return "a link-local";
  return address.is_link_local_multicast() ? "a link-local multicast" : "";
}

}  // namespace

void check_protocol(const Field& protocol) { check_one_of_if_set(protocol, {"TCP", "UDP", "SCTP"}); }

void check_served_port(const Field& port, bool is_alone) {
  if (!is_alone && port["name"].is_empty())
    port["name"].reject(Rule::required_field, "is required when there is more than one port");
  check_text(port["name"], kDnsLabel);
  if (require(port["port"])) check_port_number(port["port"]);
  if (!port["protocol"].is_empty()) check_protocol(port["protocol"]);
  check_text_if_set(port["appProtocol"], kQualifiedName);
}

void check_routable_ip(const Field& field, const Subject& owner) {
  if (!check_ip(field, field.text(), owner)) return;
  const std::optional<IpAddress> address = parse_lenient_ip(field.text());
  if (const std::string_view use = address ? special_use(*address) : ""; !use.empty())
    field.reject("may not be {} address", use);
}

bool is_canonical_ip(std::string_view text) {
  const std::optional<IpAddress> address = IpAddress::parse(text);
  if (!address || !address->is_v6) return address.has_value();
  return address->unmapped().is_v6 && address->to_string() == text;
}

}  // namespace kfast::rules::network
