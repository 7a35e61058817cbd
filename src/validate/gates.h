#pragma once

#include <cstddef>
#include <string_view>

namespace kfast {

constexpr int kNever = 10000;

/// A feature gate of the API server, with the minor versions at which its state changes.
struct GateEntry {
  std::string_view name;
  int since;                  ///< An older server lacks it.
  int on_since = kNever;      ///< By default.
  int locked_since = kNever;  ///< From here on it cannot be switched off.
};

/// The gates that decide whether a manifest is accepted, by name.
constexpr GateEntry kGates[] = {
    {"AtomicWriteVolumeUserFields", 37},
    {"ClusterTrustBundle", 27, 37},
    {"ClusterTrustBundleProjection", 29, 37},
    {"ContainerRestartRules", 34, 35},
    {"ContainerStopSignals", 33},
    {"CrossNamespaceVolumeDataSource", 26},
    {"CSIServiceAccountTokenSecrets", 35, 35, 36},
    {"CustomResourceFieldSelectors", 30, 31, 32},
    {"DRAAdminAccess", 32, 34, 36},
    {"DRAConsumableCapacity", 34, 36},
    {"DRADeviceBindingConditions", 34, 36},
    {"DRADeviceTaints", 33, 36},
    {"DRAExtendedResource", 34, 36},
    {"DRAListTypeAttributes", 36},
    {"DRANodeAllocatableResources", 36},
    {"DRAPartitionableDevices", 33, 36},
    {"DRAPrioritizedList", 33, 34},
    {"DynamicResourceAllocation", 26, 34, 35},
    {"EmptyDirVolumeMode", 37},
    {"EnvFiles", 34, 35},
    {"EvictionRequestAPI", 37},
    {"GenericWorkload", 35},
    {"GRPCContainerProbeTLS", 37},
    {"H2CContainerProbe", 37},
    {"HostnameOverride", 34, 35, 37},
    {"HPAConfigurableTolerance", 33, 35, 37},
    {"HPAScaleToZero", 16, 37},
    {"ImageVolume", 31, 35, 36},
    {"InPlacePodVerticalScaling", 27, 33, 35},
    {"JobManagedBy", 30, 32, 35},
    {"JobSuccessPolicy", 30, 31, 33},
    {"MatchLabelKeysInPodAffinity", 29, 31, 33},
    {"MatchLabelKeysInPodTopologySpread", 25, 27},
    {"MatchLabelKeysInPodTopologySpreadSelectorMerge", 34, 34},
    {"MaxUnavailableStatefulSet", 24, 37},
    {"MutableCSINodeAllocatableCount", 33, 35, 36},
    {"MutablePodResourcesForSuspendedJobs", 35, 36},
    {"MutablePVNodeAffinity", 35},
    {"MutableSchedulingDirectivesForSuspendedJobs", 35, 36},
    {"MutatingAdmissionPolicy", 32, 36},
    {"PodCertificateRequest", 34, 37},
    {"PodDeletionCost", 21, 22},
    {"PodLevelResources", 32, 34},
    {"PodLifecycleSleepActionAllowZero", 32, 33, 34},
    {"PreferSameTrafficDistribution", 33, 34, 35},
    {"ProcMountType", 12, 33, 36},
    {"RecoverVolumeExpansionFailure", 23, 32, 34},
    {"RecursiveReadOnlyMounts", 30, 31, 33},
    {"RelaxedDNSSearchValidation", 32, 33, 34},
    {"RelaxedEnvironmentVariableValidation", 30, 32, 34},
    {"RelaxedServiceNameValidation", 34, 36},
    {"RestartAllContainersOnContainerExits", 35, 36},
    {"SELinuxChangePolicy", 32, 33, 36},
    {"SELinuxMount", 30, 37},
    {"ServiceTrafficDistribution", 30, 31, 33},
    {"StatefulSetRecreateStrategy", 37},
    {"StrictIPCIDRValidation", 33, 36},
    {"SupplementalGroupsPolicy", 31, 33, 35},
    {"TaintTolerationComparisonOperators", 35},
    {"UserNamespacesHostNetworkSupport", 35},
    {"UserNamespacesSupport", 25, 33, 36},
    {"VolumeAttributesClass", 29, 34, 36},
    {"VolumeBindMountOptions", 37},
    {"VolumeLimitScaling", 35},
    {"WorkloadWithJob", 36},
};

constexpr std::size_t kGateCount = std::size(kGates);

/// A row of kGates. It is written as the gate's name, and a name that the table lacks does not compile.
class Gate {
 public:
  consteval Gate(const char* name) {
    while (kGates[index_].name != name) ++index_;
  }

  [[nodiscard]] constexpr std::size_t index() const { return index_; }

 private:
  std::size_t index_ = 0;
};

}  // namespace kfast
