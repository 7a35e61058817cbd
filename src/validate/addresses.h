#pragma once

#include <optional>
#include <string_view>

#include "base/ip.h"
#include "validate/rules.h"

// Addresses and ports as the server reads them.
namespace kfast::rules {

/// Fields older than 1.33 allow leading zeros. An IPv4-mapped address comes back as IPv4.
std::optional<IpAddress> parse_lenient_ip(std::string_view text);

/// Allows leading zeros and bits after the prefix. An IPv4-mapped range stays IPv6.
std::optional<IpRange> parse_lenient_range(std::string_view text);

/// An IANA service name, which is how containers name their ports.
bool is_port_name(std::string_view text);

constexpr TextRule kIpAddress{[](std::string_view text) { return parse_lenient_ip(text).has_value(); },
                              "an IP address"};
constexpr TextRule kIpRange{[](std::string_view text) { return parse_lenient_range(text).has_value(); },
                            "an address range such as 10.0.0.0/8"};
constexpr TextRule kPortName{
    is_port_name,
    "a port's name: at most 15 lower-case letters, digits and single inner dashes, with a letter"};

/// For fields older than 1.33: lenient, unless the gate StrictIPCIDRValidation is on and the live object
/// lacks this text. Both judge `text` even if it is empty.
bool check_ip(const Field& field, std::string_view text, const Subject& owner);
bool check_ip_range(const Field& field, std::string_view text, const Subject& owner);

/// A list of address ranges with at most one of IPv4 and one of IPv6.
void check_one_per_family(const Field& ranges);

/// Passes a field that is unset.
bool check_port_number(const Field& field);

/// A port's number or name. Passes a field that is unset, but not 0 or an empty name.
bool check_port_number_or_name(const Field& field);

}  // namespace kfast::rules
