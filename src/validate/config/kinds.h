#pragma once

#include <span>

#include "validate/rules.h"

// What configures a namespace and its workloads: data, accounts, rights and limits.
namespace kfast::rules::config {

std::span<const KindRules> kinds();

void check_config_map(const Subject& map);
void check_config_map_update(const Subject& map);
void check_secret(const Subject& secret);
void check_secret_update(const Subject& secret);

void check_namespace(const Subject& subject);

void check_role(const Subject& role);
void check_cluster_role(const Subject& role);
void check_role_binding(const Subject& binding);
void check_cluster_role_binding(const Subject& binding);
void check_role_binding_update(const Subject& binding);

void check_quota(const Subject& quota);
void check_quota_update(const Subject& quota);
void check_limit_range(const Subject& range);

}  // namespace kfast::rules::config
