#include "validate/config/kinds.h"

namespace kfast::rules::config {

std::span<const KindRules> kinds() {
  constexpr std::string_view kRbac = "rbac.authorization.k8s.io";
  static constexpr KindRules kKinds[] = {
      {"", "ConfigMap", kDnsSubdomain, check_config_map, check_config_map_update},
      {"", "Secret", kDnsSubdomain, check_secret, check_secret_update},
      {"", "ServiceAccount", kDnsSubdomain},
      {"", "Namespace", kDnsLabel, check_namespace},
      {"", "ResourceQuota", kDnsSubdomain, check_quota, check_quota_update},
      {"", "LimitRange", kDnsSubdomain, check_limit_range},
      {kRbac, "Role", kPathSegment, check_role},
      {kRbac, "ClusterRole", kPathSegment, check_cluster_role},
      {kRbac, "RoleBinding", kPathSegment, check_role_binding, check_role_binding_update},
      {kRbac, "ClusterRoleBinding", kPathSegment, check_cluster_role_binding, check_role_binding_update},
  };
  return kKinds;
}

}  // namespace kfast::rules::config
