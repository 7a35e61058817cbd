#include "support/framed_cases.h"

namespace kfast {
namespace {

std::string mutation_frame(std::string_view type, std::string_view key) {
  return fmt::format(R"({{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy,
      metadata: {{name: p}}, spec: {{reinvocationPolicy: Never, matchConstraints: {{resourceRules: [
        {{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [a]}}]}},
      mutations: [{{patchType: {}, {}: {{expression: "@"}}}}]}}}})",
                     type, key);
}

TEST(Mutations, GiveAnObject) {
  expect_framed(mutation_frame("ApplyConfiguration", "applyConfiguration"),
                "spec.mutations[0].applyConfiguration.",
                {
                    {"Object{spec: Object.spec{replicas: 1, ?paused: object.?a}}", "", 36},
                    {"Object{a: type(object) == Object.spec}", "expression", 36},
                    {"Object.spec{}", "expression", 36},
                    {"object", "expression", 36},
                    {"Object{'a': 1}", "expression", 36},
                    {"Object{a: Other{}}", "expression", 36},
                    {"Object{a: [Object.a{}, Object.b{}]}", "expression", 36},
                });
}

TEST(Mutations, GiveAListOfPatches) {
  expect_framed(mutation_frame("JSONPatch", "jsonPatch"), "spec.mutations[0].jsonPatch.",
                {
                    {"[JSONPatch{op: 'add', path: jsonpatch.escapeKey('a/b'), value: 1}]", "", 36},
                    {"has(object.a) ? [] : [JSONPatch{op: 'remove'}]", "", 36},
                    {"[JSONPatch{op: 1}]", "expression", 36},
                    {"[JSONPatch{operation: 'add'}]", "expression", 36},
                    {"[{'op': 'add'}]", "expression", 36},
                });
}

TEST(CsiDrivers, HaveNewerFieldsJudged) {
  expect_framed("{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: d}, spec: {@}}", "spec.",
                {
                    {"nodeAllocatableUpdatePeriodSeconds: 9", ""},
                    {"nodeAllocatableUpdatePeriodSeconds: 9", "nodeAllocatableUpdatePeriodSeconds", 35},
                    {"serviceAccountTokenInSecrets: false", "serviceAccountTokenInSecrets", 35},
                    {"serviceAccountTokenInSecrets: true, tokenRequests: [{audience: a}]", "", 35},
                });
}

TEST(Nodes, KeepWhatTheyWereGiven) {
  constexpr std::string_view kRange = "podCIDR: 10.0.0.0/24, podCIDRs: [10.0.0.0/24]";
  expect_framed_updates("{apiVersion: v1, kind: Node, metadata: {name: n1}, spec: {@}}", "spec.",
                        {
                            {"", "podCIDR: 10.0.0.0/24, providerID: a", ""},
                            {"providerID: a", "providerID: b", "providerID"},
                            {kRange, "podCIDR: 10.0.0.0/24", ""},
                            {kRange, "podCIDRs: [10.0.1.0/24]", "podCIDRs"},
                        });
}

TEST(TrustBundles, AreNamedAfterTheirSigner) {
  expect_framed(R"({apiVersion: certificates.k8s.io/v1, kind: ClusterTrustBundle, metadata: {name: '@'},
                    spec: {signerName: a.test/b, trustBundle: '-----BEGIN CERTIFICATE-----'}})",
                "metadata.", {{"a.test:b:c", "", 37}, {"c", "name", 37}, {"a.test:b:c:d", "name", 37}});
}

}  // namespace
}  // namespace kfast
