#include "support/framed_cases.h"

namespace kfast {
namespace {

constexpr std::string_view kDemandFrame = R"({apiVersion: resource.k8s.io/v1, kind: ResourceClaim,
    metadata: {name: c}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a, @}}]}}})";
constexpr std::string_view kDemandPath = "spec.devices.requests[0].exactly.";

constexpr std::string_view kSliceFrame = R"({apiVersion: resource.k8s.io/v1, kind: ResourceSlice,
    metadata: {name: s}, spec: {driver: a.test, pool: {name: p, resourceSliceCount: 1}, @}})";

std::string device_frame(std::string_view device) {
  return with_replaced(kSliceFrame, "@", fmt::format("allNodes: true, devices: [{{name: d, {}}}]", device));
}

TEST(ResourceClaims, HaveTolerationsJudgedOnlyIfTheyAreKept) {
  expect_framed(kDemandFrame, kDemandPath,
                {
                    {"tolerations: [{effect: Evict}]", "", 35},
                    {"tolerations: [{effect: Evict}]", "tolerations[0].effect", 36},
                    {"tolerations: [{effect: None}]", "", 36},
                    {"tolerations: [{effect: None}]", "tolerations[0].effect"},
                });
}

TEST(ResourceClaims, KeepTheirSpec) {
  expect_framed_updates(
      kDemandFrame, kDemandPath,
      {
          {"allocationMode: ExactCount, count: 1", "", ""},
          {"allocationMode: ExactCount, count: 2", "allocationMode: ExactCount, count: 3", "count"},
          {"", "tolerations: [{key: a}]", "", 35},
          {"", "tolerations: [{key: a}]", "tolerations", 36},
          {"capacity: {requests: {a: 1Gi}}", "capacity: {requests: {a: 1024Mi}}", ""},
          {"capacity: {requests: {a: 1Gi}}", "capacity: {requests: {a: 1G}}", "capacity.requests.a"},
      });
}

TEST(ResourceSlices, NameTheirNodesInOneWay) {
  expect_framed(kSliceFrame, "spec.",
                {
                    {"nodeName: n1", ""},
                    {"nodeName: n1, allNodes: true", "spec"},
                    {"allNodes: false", "allNodes"},
                    {"perDeviceNodeSelection: true", "spec", 35},
                    {"perDeviceNodeSelection: true, devices: [{name: d}]", "devices[0]", 36},
                    {"allNodes: true, devices: [{name: d, nodeName: n1}]", "", 35},
                    {"allNodes: true, devices: [{name: d, nodeName: n1}]", "devices[0].nodeName", 36},
                });
  expect_framed_updates(kSliceFrame, "spec.", {{"nodeName: n1", "nodeName: n2", "nodeName"}});
}

TEST(ResourceSlices, KeepCountersApartInNewerReleases) {
  constexpr std::string_view kBoth =
      "allNodes: true, devices: [{name: d}], sharedCounters: [{name: c, counters: {a: {value: 1}}}]";
  expect_framed(kSliceFrame, "spec.",
                {{kBoth, "", 34, {"DRAPartitionableDevices=true"}}, {kBoth, "sharedCounters", 36}});
  constexpr std::string_view kUse = "consumesCounters: [{counterSet: c, counters: {a: {value: 1}}}]";
  expect_framed(
      device_frame("@"), "spec.devices[0].",
      {{kUse, "consumesCounters[0].counterSet", 34, {"DRAPartitionableDevices=true"}}, {kUse, "", 36}});
}

TEST(Devices, HaveOneValueInEachAttribute) {
  expect_framed(device_frame("attributes: {a: {@}}"), "spec.devices[0].attributes.",
                {
                    {"version: 1.2.3-rc.1", ""},
                    {"version: v1.2.3", "a.version"},
                    {"int: 0, bool: false", "a"},
                    {"ints: [1]", "a", 36},
                    {"int: 1, ints: [1]", "", 36},
                    {"ints: [1]", "", 36, {"DRAListTypeAttributes=true"}},
                    {"versions: ['1']", "a.versions[0]", 36, {"DRAListTypeAttributes=true"}},
                });
}

TEST(Devices, HaveSoundRequestPolicies) {
  expect_framed(device_frame("allowMultipleAllocations: true, capacity: {a: {value: 8, requestPolicy: {@}}}"),
                "spec.devices[0].capacity.a.requestPolicy.",
                {
                    {"validValues: [1]", "", 35},
                    {"validValues: [1]", "default", 36},
                    {"default: 2, validValues: [2, 1]", "validValues[1]", 36},
                    {"default: 3, validRange: {min: 1, max: 7, step: 2}", "", 36},
                    {"default: 3, validRange: {min: 1, max: 8, step: 2}", "validRange.max", 36},
                    {"default: 3, validRange: {min: 1, step: 0}", "validRange.step", 36},
                });
}

TEST(DeviceTaintRules, NeedAWholeTaint) {
  expect_framed("{apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, metadata: {name: r}, spec: {@}}",
                "spec.",
                {
                    {"deviceSelector: {pool: a/b}, taint: {key: a, effect: None}", "", 37},
                    {"deviceSelector: {pool: a//b}, taint: {key: a}", "deviceSelector.pool taint.effect", 37},
                });
}

}  // namespace
}  // namespace kfast
