#pragma once

#include <span>

#include "validate/rules.h"

// Services and what leads traffic to them, or keeps it away.
namespace kfast::rules::network {

std::span<const KindRules> kinds();

void check_service(const Subject& subject);
void check_service_update(const Subject& subject);

void check_endpoints(const Subject& endpoints);
void check_endpoint_slice(const Subject& slice);
void check_endpoint_slice_update(const Subject& slice);

void check_ingress(const Subject& ingress);
void check_ingress_class(const Subject& ingress_class);
void check_ingress_class_update(const Subject& ingress_class);

void check_network_policy(const Subject& policy);

void check_service_cidr(const Subject& ranges);
void check_service_cidr_update(const Subject& ranges);
void check_ip_address(const Subject& address);
void check_ip_address_update(const Subject& address);

}  // namespace kfast::rules::network
