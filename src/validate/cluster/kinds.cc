#include "validate/cluster/kinds.h"

namespace kfast::rules::cluster {

std::span<const KindRules> kinds() {
  constexpr std::string_view kAdmission = "admissionregistration.k8s.io";
  constexpr std::string_view kDevices = "resource.k8s.io";
  constexpr std::string_view kFlowControl = "flowcontrol.apiserver.k8s.io";
  constexpr std::string_view kStorage = "storage.k8s.io";
  static constexpr KindRules kKinds[] = {
      {"scheduling.k8s.io", "PriorityClass", kDnsSubdomain, check_priority_class,
       check_priority_class_update},
      {"node.k8s.io", "RuntimeClass", kDnsSubdomain, check_runtime_class, check_runtime_class_update},
      {"", "Node", kDnsSubdomain, check_node},

      {kStorage, "StorageClass", kDnsSubdomain, check_storage_class, check_storage_class_update},
      {kStorage, "VolumeAttributesClass", kDnsSubdomain, check_attributes_class,
       check_attributes_class_update},
      {kStorage, "CSIDriver", kDnsSubdomain, check_csi_driver, check_csi_driver_update},
      {kStorage, "CSIStorageCapacity", kDnsSubdomain, check_storage_capacity, check_storage_capacity_update},

      {kDevices, "DeviceClass", kDnsSubdomain, check_device_class},
      {kDevices, "ResourceClaim", kDnsSubdomain, check_resource_claim},
      {kDevices, "ResourceClaimTemplate", kDnsSubdomain, check_resource_claim_template},

      {kAdmission, "MutatingWebhookConfiguration", kDnsSubdomain, check_webhooks},
      {kAdmission, "ValidatingWebhookConfiguration", kDnsSubdomain, check_webhooks},
      {kAdmission, "ValidatingAdmissionPolicy", kDnsSubdomain, check_admission_policy},
      {kAdmission, "ValidatingAdmissionPolicyBinding", kDnsSubdomain, check_policy_binding},

      {"apiregistration.k8s.io", "APIService", kPathSegment, check_api_service},
      {kFlowControl, "FlowSchema", kDnsSubdomain, check_flow_schema},
      {kFlowControl, "PriorityLevelConfiguration", kDnsSubdomain, check_priority_level},

      {"coordination.k8s.io", "Lease", kDnsSubdomain, check_lease},
      {"", "Event", kPathSegment},
      {"events.k8s.io", "Event", kDnsSubdomain, check_event},
      {"certificates.k8s.io", "CertificateSigningRequest", kPathSegment, check_signing_request},
      {kStorage, "CSINode", kDnsSubdomain, check_csi_node},
      {kStorage, "VolumeAttachment", kDnsSubdomain, check_volume_attachment},
      {kDevices, "ResourceSlice", kDnsSubdomain, check_resource_slice},
  };
  return kKinds;
}

}  // namespace kfast::rules::cluster
