#include <sys/stat.h>

#include "base/text.h"
#include "kustomize/tree_fixture.h"

namespace kfast::kustomize {
namespace {

class Faults : public KustomizeTree {
 protected:
  void SetUp() override { write("web.yaml", kDeployment); }

  std::string with(std::string_view fields, Fault::Kind kind = Fault::Kind::faulty) {
    write("kustomization.yaml", fmt::format("resources: [web.yaml]\n{}\n", fields));
    return fault(kind);
  }

  void expect_limit(const std::string& folder = ".") const {
    const std::string message = fault(Fault::Kind::faulty, folder);
    EXPECT_TRUE(contains(message, "the limit of")) << message;
  }
};

TEST_F(Faults, NameTheLineAndTheCause) {
  EXPECT_EQ(with("bases: [gone]"), R"(kustomization.yaml:2: cannot read "gone": it does not exist)");
  EXPECT_EQ(with("images: [{name: a, newTag: 2}]"),
            "kustomization.yaml:2: this must be a string, not an integer; put it in quotes");
  EXPECT_EQ(with("replicas: [{name: db}]"),
            R"(kustomization.yaml:2: no object that has replicas is called "db")");
  EXPECT_EQ(with("patches:\n- patch: |\n    apiVersion: v1\n    kind: Deployment\n    metadata: {name: web}"),
            "kustomization.yaml:4: this patch is for Deployment web, which is not among the resources; there "
            "is one with another apiVersion");
  EXPECT_EQ(
      with("patches:\n- target: {name: web}\n  patch: |\n    - {op: remove, path: /spec/replicas}\n    - "
           "{op: remove, path: /x}"),
      R"(kustomization.yaml:6: this operation does not fit Deployment web: there is no "x" on its path)");
  EXPECT_EQ(with("configMapGenerator: [{name: a, behavior: merge}]"),
            "kustomization.yaml:2: to merge needs one ConfigMap a in the build, and there are 0");
  write("again.yaml", fmt::format("# again\n{}", kDeployment));
  EXPECT_EQ(with("bases: [again.yaml]"),
            "again.yaml:2: Deployment web is in the build twice; the first is from " + path("web.yaml:1:1"));
  write("web.yaml", "kind: A\nmetadata:\n\tname: a\n");
  EXPECT_EQ(with(""), "web.yaml:3: a tab is used for indentation");
}

TEST_F(Faults, WhatIsNotUnderstoodNeedsAnotherProgram) {
  write("plugin.yaml", "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}\n");
  for (const std::string_view fields :
       {"bases: ['https://example.invalid/repo//base']", "components: ['git@example.invalid:a/b']",
        "helmCharts: [{name: a}]", "openapi: {path: a.json}", "crds: [a.json]",
        "buildMetadata: [originAnnotations]", "validators: [plugin.yaml]", "newField: 1"}) {
    EXPECT_TRUE(with(fields, Fault::Kind::needs_program).starts_with("kustomization.yaml:2: ")) << fields;
  }
  EXPECT_EQ(with("generators: [plugin.yaml]", Fault::Kind::needs_program),
            R"(plugin.yaml:1: the plugin "ksops" is not built into kfast)");
}

TEST_F(Faults, QuoteNoValueOfASecret) {
  write("twice.env", "hunter2\nhunter2\n");
  for (const std::string_view input : {"literals: [hunter2]", "files: [a=hunter2]", "envs: [a=hunter2]",
                                       "envs: [twice.env]", "literals: [{a: hunter2}]"}) {
    const std::string message = with(fmt::format("secretGenerator: [{{name: a, {}}}]", input));
    EXPECT_TRUE(message != "it builds" && !contains(message, "hunter2")) << message;
  }
}

TEST_F(Faults, ACycleIsNamed) {
  write("a/kustomization.yaml", "resources: [../b]\n");
  write("b/kustomization.yaml", "\nresources: [../a]\n");
  EXPECT_EQ(with("bases: [a]"),
            "b/kustomization.yaml:2: a cycle: " + path("a") + " includes itself by way of this entry");
  write("b/kustomization.yaml", "resources: []\n");
  write("b/inner/kustomization.yaml", "resources: [..]\n");
  EXPECT_TRUE(
      with("bases: [b/inner]").starts_with("b/inner/kustomization.yaml:1: to kustomize this is a cycle"));
}

TEST_F(Faults, FilesOutsideTheFolderAreRefused) {
  write("app/kustomization.yaml", "resources: [link.yaml]\n");
  std::filesystem::create_symlink("../web.yaml", path("app/link.yaml"));
  EXPECT_TRUE(contains(fault(Fault::Kind::faulty, "app"), "outside the kustomization's folder"));
  options.restricts_files = false;
  EXPECT_EQ(build("app").objects.size(), 1);
  options.boundary = path("app");
  EXPECT_TRUE(contains(fault(Fault::Kind::faulty, "app"), "it is outside " + path("app")));
}

TEST_F(Faults, APipeIsNotOpened) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(with("bases: [pipe]").ends_with("it is a pipe, a socket or a device"));
  EXPECT_TRUE(
      with("configMapGenerator: [{name: a, files: [pipe]}]").ends_with("it is a pipe, a socket or a device"));
}

TEST_F(Faults, BasesThatDoubleMeetALimit) {
  write("0/kustomization.yaml", "configMapGenerator: [{name: a, files: [large]}]\n");
  write("0/large", std::string(1 << 20, 'x'));
  for (int i = 1; i <= 40; ++i) {
    write(fmt::format("{}/kustomization.yaml", i), fmt::format("resources: [../a{0}, ../b{0}]\n", i));
    for (const char side : {'a', 'b'})
      write(fmt::format("{}{}/kustomization.yaml", side, i),
            fmt::format("resources: [../{}]\nnamePrefix: {}\n", i - 1, side));
  }
  expect_limit("40");
}

TEST_F(Faults, ComponentsThatDoubleMeetALimit) {
  write("0/kustomization.yaml", "kind: Component\nresources: []\n");
  for (int i = 1; i <= 40; ++i)
    write(fmt::format("{}/kustomization.yaml", i),
          fmt::format("kind: Component\ncomponents: [../{0}, ../{0}]\n", i - 1));
  expect_limit("40");
}

TEST_F(Faults, CopiesThatDoubleMeetALimit) {
  std::string operations =
      fmt::format("- {{op: add, path: /spec/large, value: {}}}\n", std::string(1 << 16, 'x'));
  for (int i = 0; i < 60; ++i)
    operations += fmt::format("- {{op: copy, from: /spec, path: /spec/copy{}}}\n", i);
  write("patch.yaml", operations);
  write("kustomization.yaml", "resources: [web.yaml]\npatches: [{path: patch.yaml, target: {}}]\n");
  expect_limit();
  std::string aliases = fmt::format("{}a0: &a0 {}\n", kDeployment, std::string(1 << 16, 'x'));
  for (int i = 1; i < 60; ++i) aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  write("web.yaml", aliases);
  write("kustomization.yaml", "resources: [web.yaml]\n");
  expect_limit();
}

}  // namespace
}  // namespace kfast::kustomize
