#include "validate/network/kinds.h"

namespace kfast::rules::network {

std::span<const KindRules> kinds() {
  static constexpr KindRules kKinds[] = {
      {"", "Service", kDnsLabel, check_service, check_service_update},
      {"", "Endpoints", kDnsSubdomain, check_endpoints},
      {"discovery.k8s.io", "EndpointSlice", kDnsSubdomain, check_endpoint_slice, check_endpoint_slice_update},
      {"networking.k8s.io", "Ingress", kDnsSubdomain, check_ingress},
      {"networking.k8s.io", "IngressClass", kDnsSubdomain, check_ingress_class, check_ingress_class_update},
      {"networking.k8s.io", "NetworkPolicy", kDnsSubdomain, check_network_policy},
      {"networking.k8s.io", "ServiceCIDR", kDnsSubdomain, check_service_cidr, check_service_cidr_update},
      {"networking.k8s.io", "IPAddress", kPathSegment, check_ip_address, check_ip_address_update},
  };
  return kKinds;
}

}  // namespace kfast::rules::network
