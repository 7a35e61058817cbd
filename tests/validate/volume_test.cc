#include "support/framed_cases.h"

namespace kfast {
namespace {

constexpr std::string_view kVolumeFrame =
    R"({apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {
    capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], @}})";

constexpr std::string_view kClaimFrame =
    R"({apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {
    resources: {requests: {storage: 1Gi}}, accessModes: [ReadWriteOnce], @}})";

TEST(PersistentVolumes, NeedOneSoundSource) {
  expect_framed(
      kVolumeFrame, "spec.",
      {
          {"hostPath: {path: /}", ""},
          {"volumeMode: Block", "spec"},
          {"hostPath: {path: /a}, nfs: {server: a, path: /a}", "nfs"},
          {"hostPath: {path: //.}, persistentVolumeReclaimPolicy: Recycle", "persistentVolumeReclaimPolicy"},
          {"nfs: {server: a, path: /a}, flexVolume: {driver: a}", ""},
          {"csi: {driver: a, volumeHandle: a}, flexVolume: {driver: a}", "csi"},
          {"local: {path: /a}", "nodeAffinity"},
          {"csi: {driver: A.test}", "csi.volumeHandle"},
          {"csi: {driver: a, volumeHandle: a, nodeExpandSecretRef: {name: a}}",
           "csi.nodeExpandSecretRef.namespace"},
          {"csi: {driver: a, volumeHandle: a, nodeStageSecretRef: {name: a}}", ""},
          {"fc: {targetWWNs: [a]}", "fc.lun"},
          {"hostPath: {path: /a}, volumeAttributesClassName: a", "volumeAttributesClassName"},
          {"hostPath: {path: /a}, volumeAttributesClassName: a", "", 33},
      });
}

TEST(PersistentVolumes, KeepTheirSource) {
  expect_framed_updates(
      kVolumeFrame, "spec.",
      {
          {"hostPath: {path: /a, type: ''}, volumeMode: Filesystem", "hostPath: {path: /a}", ""},
          {"hostPath: {path: /a}", "hostPath: {path: /b}", "hostPath.path"},
          {"csi: {driver: a, volumeHandle: a}",
           "csi: {driver: a, volumeHandle: a, controllerExpandSecretRef: {name: a, namespace: a}}", ""},
      });
}

TEST(Claims, NeedASizeAndAccessModes) {
  expect_framed(
      "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {@}}", "spec.",
      {
          {"resources: {requests: {storage: 1}}", "accessModes"},
          {"resources: {requests: {storage: 0}}, accessModes: [ReadOnlyMany]", "resources.requests.storage"},
          {"resources: {requests: {storage: 1}}, accessModes: [ReadWriteOncePod, ReadOnlyMany]",
           "accessModes[1]"},
      });
}

TEST(Claims, NeedSoundDataSourcesUnlessTheyAreDropped) {
  expect_framed(kClaimFrame, "spec.",
                {
                    {"dataSource: {kind: Secret, name: a}", ""},
                    {"dataSourceRef: {kind: Secret, name: a}", "dataSourceRef.apiGroup"},
                    {"dataSourceRef: {kind: Secret, name: a, namespace: a}", ""},
                    {"dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: "
                     "PersistentVolumeClaim, name: b}",
                     "dataSource.name"},
                });
}

TEST(Claims, GainAClassOrAVolumeOnlyOnce) {
  expect_framed_updates(kClaimFrame, "spec.",
                        {
                            {"volumeMode: Filesystem", "storageClassName: a, volumeName: a", ""},
                            {"storageClassName: a", "storageClassName: b", "storageClassName"},
                            {"volumeName: a", "volumeName: b", "volumeName"},
                            {"volumeMode: Filesystem", "volumeMode: Block", "volumeMode"},
                        });
}

TEST(Claims, GrowOnceTheyAreBound) {
  constexpr std::string_view kBound = R"({apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c},
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: @}}},
      status: {phase: Bound, capacity: {storage: 1Gi}}})";
  expect_framed_updates(kBound, "spec.resources.requests.",
                        {
                            {"1Gi", "2Gi", ""},
                            {"2Gi", "1Gi", "storage"},
                            {"3Gi", "2Gi", "", 32},
                            {"3Gi", "2Gi", "storage", 31},
                        });
  expect_framed_updates(with_replaced(kBound, "Bound", "Pending"), "spec.resources.requests.",
                        {{"1Gi", "1024Mi", ""}, {"1Gi", "2Gi", "storage"}});
}

}  // namespace
}  // namespace kfast
