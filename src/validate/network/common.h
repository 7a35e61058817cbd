#pragma once

#include "validate/addresses.h"
#include "validate/rules.h"

namespace kfast::rules::network {

void check_protocol(const Field& protocol);

/// What a port of a Service and one of Endpoints share. `is_alone` lets it go without a name.
void check_served_port(const Field& port, bool is_alone);

/// An address that another machine could send traffic to.
void check_routable_ip(const Field& field, const Subject& owner);

/// An address with one spelling only: no leading zeros, lower case, the longest run of zeros left out.
bool is_canonical_ip(std::string_view text);

constexpr TextRule kCanonicalIp{is_canonical_ip, "an IP address in its shortest, lower-case form"};

}  // namespace kfast::rules::network
