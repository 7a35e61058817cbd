#pragma once

#include <span>

#include "validate/rules.h"

// What configures the cluster itself: classes, drivers, admission, and the API server's own behaviour.
namespace kfast::rules::cluster {

std::span<const KindRules> kinds();

void check_priority_class(const Subject& priority);
void check_priority_class_update(const Subject& priority);
void check_runtime_class(const Subject& runtime);
void check_runtime_class_update(const Subject& runtime);
void check_node(const Subject& node);
void check_node_update(const Subject& node);

void check_storage_class(const Subject& storage);
void check_storage_class_update(const Subject& storage);
void check_attributes_class(const Subject& attributes);
void check_attributes_class_update(const Subject& attributes);
void check_csi_driver(const Subject& driver);
void check_csi_driver_update(const Subject& driver);
void check_storage_capacity(const Subject& capacity);
void check_storage_capacity_update(const Subject& capacity);

void check_device_class(const Subject& device_class);
void check_resource_claim(const Subject& claim);
void check_resource_claim_template(const Subject& claim_template);
void check_resource_claim_update(const Subject& claim);
void check_resource_slice(const Subject& slice);
void check_resource_slice_update(const Subject& slice);
void check_device_taint_rule(const Subject& rule);

void check_webhooks(const Subject& configuration);
void check_admission_policy(const Subject& policy);
void check_policy_binding(const Subject& binding);
void check_mutating_policy(const Subject& policy);
void check_mutating_binding(const Subject& binding);

void check_api_service(const Subject& service);
void check_flow_schema(const Subject& schema);
void check_priority_level(const Subject& level);

void check_signing_request(const Subject& request);
void check_trust_bundle(const Subject& bundle);
void check_trust_bundle_update(const Subject& bundle);

void check_lease(const Subject& lease);
void check_event(const Subject& event);
void check_csi_node(const Subject& node);
void check_csi_node_update(const Subject& node);
void check_volume_attachment(const Subject& attachment);
void check_volume_attachment_update(const Subject& attachment);
void check_version_migration(const Subject& migration);
void check_version_migration_update(const Subject& migration);

}  // namespace kfast::rules::cluster
