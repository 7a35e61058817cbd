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

void check_webhooks(const Subject& configuration);
void check_admission_policy(const Subject& policy);
void check_policy_binding(const Subject& binding);

void check_api_service(const Subject& service);
void check_flow_schema(const Subject& schema);
void check_priority_level(const Subject& level);

void check_lease(const Subject& lease);
void check_event(const Subject& event);
void check_signing_request(const Subject& request);
void check_csi_node(const Subject& node);
void check_volume_attachment(const Subject& attachment);
void check_resource_slice(const Subject& slice);

}  // namespace kfast::rules::cluster
