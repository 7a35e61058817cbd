#include "support/framed_cases.h"

namespace kfast {
namespace {

constexpr std::string_view kServiceFrame =
    "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}], @}}";

TEST(Services, MayStartWithADigitBehindAGate) {
  expect_framed("{apiVersion: v1, kind: Service, metadata: {name: @}, spec: {clusterIP: None}}", "metadata.",
                {
                    {"3d", "name"},
                    {"3d", "", 34, {"RelaxedServiceNameValidation=true"}},
                    {"3d", "", 36},
                    {"3.d", "name", 36},
                });
  expect_framed_updates(R"({apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i},
                            spec: {defaultBackend: {service: {name: @, port: {number: 80}}}}})",
                        "spec.defaultBackend.service.",
                        {{"web", "3d", "name"}, {"web", "3d", "", 36}, {"2d", "3d", ""}});
}

TEST(Addresses, HaveOneMeaningBehindAGate) {
  expect_framed(
      kServiceFrame, "spec.",
      {
          {"externalIPs: [010.0.0.1]", "", 35},
          {"externalIPs: [010.0.0.1]", "externalIPs[0]", 36},
          {"externalIPs: ['::ffff:10.0.0.1']", "externalIPs[0]", 36},
          {"externalIPs: ['2001:DB8:0::1']", "", 36},
          {"type: LoadBalancer, loadBalancerSourceRanges: [' 10.0.0.0/8']", "", 36},
          {"type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1/8]", "loadBalancerSourceRanges[0]", 36},
          {"type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/08]", "loadBalancerSourceRanges[0]", 36},
      });
  expect_framed_updates(kServiceFrame, "spec.",
                        {{"externalIPs: [010.0.0.1]", "externalIPs: [10.0.0.2, 010.0.0.1]", "", 36}});
}

TEST(Services, KeepTheirFamilies) {
  constexpr std::string_view kDual =
      "clusterIP: 10.0.0.1, ipFamilies: [IPv4, IPv6], ipFamilyPolicy: RequireDualStack";
  expect_framed_updates(kServiceFrame, "spec.",
                        {
                            {kDual, "ipFamilies: [IPv4], ipFamilyPolicy: SingleStack", ""},
                            {kDual, "ipFamilies: [IPv4], ipFamilyPolicy: PreferDualStack", "ipFamilies"},
                        });
}

TEST(Updates, CutIntegersTo32Bits) {
  expect_framed_updates("{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: @}]}}",
                        "spec.", {{"80", "4294967297", ""}, {"80", "4294967296", "ports[0].port"}});
}

TEST(Updates, NeedSoundMetadataEvenWhereTheServerOwnsIt) {
  expect_framed_updates("{apiVersion: v1, kind: ConfigMap, metadata: {name: c, @}}", "metadata.",
                        {
                            {"resourceVersion: '1'", "resourceVersion: latest", "resourceVersion"},
                            {"resourceVersion: '1'", "creationTimestamp: today", "creationTimestamp"},
                        });
}

}  // namespace
}  // namespace kfast
