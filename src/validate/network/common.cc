#include "validate/network/common.h"

#include <arpa/inet.h>

#include "base/text.h"

namespace kfast::rules::network {
namespace {

// Empty for an ordinary address.
std::string_view special_use(const IpAddress& address) {
  const auto& bytes = address.bytes;
  if (address == address.masked(0)) return "the unspecified";
  if (address.is_loopback()) return "a loopback";
  if (address.is_v6 ? bytes[0] == 0xfe && (bytes[1] & 0xc0) == 0x80 : bytes[0] == 169 && bytes[1] == 254) {
    return "a link-local";
  }
  if (address.is_v6 ? bytes[0] == 0xff && (bytes[1] & 0x0f) == 2
                    : bytes[0] == 224 && bytes[1] == 0 && bytes[2] == 0) {
    return "a link-local multicast";
  }
  return {};
}

}  // namespace

void check_protocol(const Field& protocol) { check_one_of_if_set(protocol, {"TCP", "UDP", "SCTP"}); }

void check_served_port(const Field& port, bool is_alone) {
  if (!is_alone && port["name"].is_empty())
    port["name"].reject("is required when there is more than one port");
  check_text(port["name"], kDnsLabel);
  if (require(port["port"])) check_port_number(port["port"]);
  if (!port["protocol"].is_empty()) check_protocol(port["protocol"]);
  check_text_if_set(port["appProtocol"], kQualifiedName);
}

void check_routable_ip(const Field& field) {
  const std::optional<IpAddress> address = parse_lenient_ip(field.text());
  if (!address) {
    check_text(field, field.text(), kIpAddress);
  } else if (const std::string_view use = special_use(*address); !use.empty()) {
    field.reject("may not be {} address", use);
  }
}

bool is_canonical_ip(std::string_view text) {
  const std::optional<IpAddress> address = IpAddress::parse(text);
  if (!address || !address->is_v6) return address.has_value();
  if (contains(text, ".") || unmapped(*address) != *address) return false;
  std::array<char, INET6_ADDRSTRLEN> buffer{};
  const std::string_view spelling = inet_ntop(AF_INET6, address->bytes.data(), buffer.data(), buffer.size());
  // The C library spells `::a00:1` with dots, unlike the server, and so cannot judge it.
  return spelling == text || contains(spelling, ".");
}

}  // namespace kfast::rules::network
