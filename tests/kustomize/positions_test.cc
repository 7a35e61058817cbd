#include "kustomize/tree_fixture.h"

namespace kfast::kustomize {
namespace {

class Positions : public KustomizeTree {
 protected:
  void SetUp() override {
    write("base/kustomization.yaml", "resources: [web.yaml]\n");
    write("base/web.yaml", kDeployment);
  }

  [[nodiscard]] std::string where(std::string_view field, std::string_view kind = "Deployment") const {
    return shown(finding(build(), kind, field).location);
  }
};

TEST_F(Positions, AFieldOfTheKustomizationPointsAtItsEntry) {
  write("kustomization.yaml", R"(resources: [base]
namespace: shop
namePrefix: prod-
labels:
- pairs:
    team: a
images:
- name: nginx
  newTag: "2"
replicas:
- name: web
  count: 3
configMapGenerator:
- name: settings
  envs: [settings.env]
  literals:
  - A=1
replacements:
- sourceValue: x
  targets:
  - select: {kind: Deployment}
    options: {create: true}
    fieldPaths:
    - spec.paused
)");
  write("settings.env", "# none\nB=2\n");
  EXPECT_EQ(where("metadata.namespace"), "kustomization.yaml:2");
  EXPECT_EQ(where("metadata.labels.team"), "kustomization.yaml:6");
  EXPECT_EQ(where("spec.template.spec.containers[0].image"), "kustomization.yaml:8");
  EXPECT_EQ(where("spec.replicas"), "kustomization.yaml:12");
  EXPECT_EQ(where("data.A", "ConfigMap"), "kustomization.yaml:17");
  EXPECT_EQ(where("data.B", "ConfigMap"), "settings.env:2");
  EXPECT_EQ(where("spec.paused"), "kustomization.yaml:24");
  EXPECT_EQ(where("metadata.name"), "base/web.yaml:4");
  EXPECT_EQ(where("spec.template.spec.containers[0].envFrom[0].configMapRef.name"), "base/web.yaml:14");
  EXPECT_EQ(build().source->file(), path("kustomization.yaml"));
}

TEST_F(Positions, ANamePointsAtAPrefixThatMayHaveSpoiltIt) {
  write("kustomization.yaml", "resources: [base]\nnamePrefix: Prod_\n");
  EXPECT_EQ(where("metadata.name"), "kustomization.yaml:2");
}

TEST_F(Positions, APatchedValuePointsIntoItsPatch) {
  write("kustomization.yaml", R"(resources: [base]
patches:
- path: patch.yaml
- patch: |

    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}

    spec:
      replicas: 2
- target: {kind: Deployment}
  patch: |-
    - op: add
      path: /spec/strategy
      value:
        type: Recreate
- target: {kind: Deployment}
  patch: '[{"op": "add", "path": "/spec/paused", "value": true}]'
)");
  write("patch.yaml", R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - name: side
      - name: main
        args:
        - a
)");
  EXPECT_EQ(where("spec.template.spec.containers[0]"), "patch.yaml:8");
  EXPECT_EQ(where("spec.template.spec.containers[1].args"), "patch.yaml:10");
  EXPECT_EQ(where("spec.template.spec.containers[1].name"), "base/web.yaml:10");
  EXPECT_EQ(where("spec.template.spec.containers[1].image"), "base/web.yaml:11");
  EXPECT_EQ(where("spec.strategy"), "kustomization.yaml:16");
  EXPECT_EQ(where("spec.strategy.type"), "kustomization.yaml:17");
  EXPECT_EQ(where("spec.paused"), "kustomization.yaml:19");
  const Finding replicas = finding(build(), "Deployment", "spec.replicas");
  EXPECT_EQ(shown(replicas.location), "kustomization.yaml:11");
  EXPECT_EQ(replicas.location.column, 7);
  EXPECT_EQ(replicas.source_line, "      replicas: 2");
}

TEST_F(Positions, NoLineThatMayHoldASecretIsQuoted) {
  write("kustomization.yaml", R"(resources: [base]
namespace: shop
secretGenerator:
- {name: login, literals: [a=hunter2], envs: [login.env]}
patches:
- {path: patch.json, target: {}}
)");
  write("login.env", "b=hunter2\n");
  write("patch.json", "- op: add\n  path: /extra\n  value: hunter2\n");
  const Build built = build();
  for (const auto& [kind, field] : {std::pair("Secret", "data.a"),
                                    {"Secret", "data.b"},
                                    {"Deployment", "extra"},
                                    {"Deployment", "metadata.namespace"}}) {
    EXPECT_GT(finding(built, kind, field).location.line, 0) << field;
    EXPECT_EQ(finding(built, kind, field).source_line, "") << field;
  }
  EXPECT_EQ(finding(built, "Deployment", "spec.replicas").source_line, "  replicas: 1");
}

}  // namespace
}  // namespace kfast::kustomize
