#include "validate/cluster/kinds.h"

namespace kfast::rules::cluster {

std::span<const KindRules> kinds() {
  constexpr std::string_view kAdmission = "admissionregistration.k8s.io";
  constexpr std::string_view kCertificates = "certificates.k8s.io";
  constexpr std::string_view kDevices = "resource.k8s.io";
  constexpr std::string_view kFlowControl = "flowcontrol.apiserver.k8s.io";
  constexpr std::string_view kStorage = "storage.k8s.io";
  static constexpr KindRules kKinds[] = {
      {"scheduling.k8s.io", "PriorityClass", kDnsSubdomain, check_priority_class,
       check_priority_class_update},
      {"node.k8s.io", "RuntimeClass", kDnsSubdomain, check_runtime_class, check_runtime_class_update},
      {"", "Node", kDnsSubdomain, check_node, check_node_update},

      {kStorage, "StorageClass", kDnsSubdomain, check_storage_class, check_storage_class_update},
      {kStorage, "VolumeAttributesClass", kDnsSubdomain, check_attributes_class,
       check_attributes_class_update},
      {kStorage, "CSIDriver", kDnsSubdomain, check_csi_driver, check_csi_driver_update},
      {kStorage, "CSIStorageCapacity", kDnsSubdomain, check_storage_capacity, check_storage_capacity_update},

      {kDevices, "DeviceClass", kDnsSubdomain, check_device_class},
      {kDevices, "ResourceClaim", kDnsSubdomain, check_resource_claim, check_resource_claim_update},
      {kDevices, "ResourceClaimTemplate", kDnsSubdomain, check_resource_claim_template,
       check_resource_claim_update},
      {kDevices, "ResourceSlice", kDnsSubdomain, check_resource_slice, check_resource_slice_update},
      {kDevices, "DeviceTaintRule", kDnsSubdomain, check_device_taint_rule},

      {kAdmission, "MutatingWebhookConfiguration", kDnsSubdomain, check_webhooks},
      {kAdmission, "ValidatingWebhookConfiguration", kDnsSubdomain, check_webhooks},
      {kAdmission, "ValidatingAdmissionPolicy", kDnsSubdomain, check_admission_policy},
      {kAdmission, "ValidatingAdmissionPolicyBinding", kDnsSubdomain, check_policy_binding},
      {kAdmission, "MutatingAdmissionPolicy", kDnsSubdomain, check_mutating_policy},
      {kAdmission, "MutatingAdmissionPolicyBinding", kDnsSubdomain, check_mutating_binding},

      {kCertificates, "CertificateSigningRequest", kPathSegment, check_signing_request},
      {kCertificates, "ClusterTrustBundle", kPathSegment, check_trust_bundle, check_trust_bundle_update},
      {kCertificates, "PodCertificateRequest", kDnsSubdomain},

      {"apiregistration.k8s.io", "APIService", kPathSegment, check_api_service},
      {kFlowControl, "FlowSchema", kDnsSubdomain, check_flow_schema},
      {kFlowControl, "PriorityLevelConfiguration", kDnsSubdomain, check_priority_level},

      {"coordination.k8s.io", "Lease", kDnsSubdomain, check_lease},
      {"", "Event", kPathSegment},
      {"events.k8s.io", "Event", kDnsSubdomain, check_event},
      {kStorage, "CSINode", kDnsSubdomain, check_csi_node, check_csi_node_update},
      {kStorage, "VolumeAttachment", kDnsSubdomain, check_volume_attachment, check_volume_attachment_update},
      {"storagemigration.k8s.io", "StorageVersionMigration", kDnsSubdomain, check_version_migration,
       check_version_migration_update},
  };
  return kKinds;
}

}  // namespace kfast::rules::cluster
