#pragma once

#include "defaults/draft.h"

// The server's defaulting functions, and what its conversions change, for one Go type each. They run from the
// leaves up: a draft's fields have their own defaults already, and the zero values that Go omits are gone.
namespace kfast::defaults {

/// Calls the function for the type, if there is one.
void add_type_defaults(std::string_view type, Draft& draft);

// pods.cc
void default_pod(Draft& pod);
void default_pod_template(Draft& pod);
void default_pod_spec(Draft& spec);
void default_pod_status(Draft& status);
void default_container(Draft& container);
void default_probe(Draft& probe);
void default_http_get(Draft& action);
void default_volume(Draft& volume);
void default_image_volume(Draft& source);
void default_azure_disk(Draft& source);
void default_rbd(Draft& source);
void default_scale_io(Draft& source);

// workloads.cc
void default_deployment_spec(Draft& spec);
void default_daemon_set_spec(Draft& spec);
void default_stateful_set_spec(Draft& spec);
void default_replication_controller(Draft& controller);
void default_job(Draft& job);
void default_pod_condition_pattern(Draft& pattern);
void default_cron_job_spec(Draft& spec);
void default_autoscaler(Draft& autoscaler);
void default_autoscaler_behavior(Draft& behavior);

// network.cc
void default_service(Draft& service);
void default_service_port(Draft& port);
void default_endpoint_port(Draft& port);
void default_network_policy_spec(Draft& spec);

// cluster.cc
void default_namespace(Draft& object);
void default_node_spec(Draft& spec);
void default_secret(Draft& secret);
void default_limit_range_item(Draft& item);
void default_role_ref(Draft& reference);
void default_subject(Draft& subject);
void default_match_resources(Draft& match);
void default_validating_webhook(Draft& webhook);
void default_mutating_webhook(Draft& webhook);
void default_persistent_volume(Draft& volume);
void default_storage_class(Draft& storage_class);
void default_csi_driver_spec(Draft& spec);
void default_flow_schema_spec(Draft& spec);
void default_exempt_level(Draft& level);
void default_limited_level(Draft& level);
void default_queuing(Draft& queuing);
void default_device_request(Draft& request);
void default_crd(Draft& crd);

/// For a field such as `podIP` beside `podIPs`: the single one decides, and the list starts with it.
/// `key` holds the text in each item, or is empty in a list of texts.
void align_first_item(Draft& draft, std::string_view single, std::string_view list, std::string_view key);

}  // namespace kfast::defaults
