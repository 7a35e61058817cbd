#pragma once

#include "validate/rules.h"

// The warnings of each kind, which server_warnings.cc lists. Each knows when an update brings them again.
namespace kfast::rules::warnings {

// workloads.cc
void check_pod(const Subject& pod);
void check_pod_template(const Subject& holder);
void check_replica_set(const Subject& set);
void check_deployment(const Subject& deployment);
void check_daemon_set(const Subject& set);
void check_stateful_set(const Subject& set);
void check_job(const Subject& job);
void check_cron_job(const Subject& cron_job);

// network.cc
void check_service(const Subject& service);
void check_endpoints(const Subject& endpoints);
void check_endpoint_slice(const Subject& slice);
void check_ingress(const Subject& ingress);
void check_network_policy(const Subject& policy);

// storage.cc
void check_persistent_volume(const Subject& volume);
void check_claim(const Subject& claim);
void check_storage_class(const Subject& storage_class);
void check_storage_capacity(const Subject& capacity);

// cluster.cc
void check_node(const Subject& node);
void check_runtime_class(const Subject& runtime_class);
void check_service_account(const Subject& account);
void check_quota(const Subject& quota);

// secret.cc
void check_secret(const Subject& secret);

// crd.cc
void check_crd(const Subject& crd);

}  // namespace kfast::rules::warnings
