#include <thread>

#include "kustomize/tree_fixture.h"

namespace kfast::kustomize {
namespace {

using Loading = KustomizeTree;

TEST_F(Loading, AGeneratedNameHasKustomizesHashAndReferencesFollow) {
  write("web.yaml", kDeployment);
  write("kustomization.yaml",
        "resources: [web.yaml]\nconfigMapGenerator: [{name: settings}]\nsecretGenerator: [{name: s}]\n");
  const Build built = build();
  ASSERT_EQ(built.objects.size(), 3);
  EXPECT_EQ(built.objects[0]["metadata"], yaml("name: settings-6ct58987ht"));
  EXPECT_EQ(built.objects[1]["metadata"], yaml("name: s-46f8b28mk5"));
  EXPECT_EQ(built.objects[2]["spec"]["template"]["spec"]["containers"].items()[0]["envFrom"],
            yaml("[{configMapRef: {name: settings-6ct58987ht}}]"));
}

TEST_F(Loading, ThreadsShareABase) {
  constexpr int kOverlays = 8;
  write("base/kustomization.yaml", "resources: [web.yaml]\nimages: [{name: nginx, newTag: a}]\n");
  write("base/web.yaml", kDeployment);
  for (int i = 0; i < kOverlays; ++i)
    write(fmt::format("{}/kustomization.yaml", i),
          fmt::format("resources: [../base]\nnameSuffix: -v{}\n", i));
  std::vector<Build> builds(kOverlays);
  {
    const Loader loader;
    std::vector<std::jthread> threads;
    threads.reserve(kOverlays);
    for (int i = 0; i < kOverlays; ++i)
      threads.emplace_back([&, i] { builds[i] = loader.build(path(std::to_string(i))).value_or(Build()); });
  }
  const auto image = [&](int i) {
    return builds[i].objects[0]["spec"]["template"]["spec"]["containers"].items()[0]["image"].text();
  };
  for (int i = 0; i < kOverlays; ++i) {
    ASSERT_EQ(builds[i].objects.size(), 1);
    EXPECT_EQ(builds[i].objects[0]["metadata"]["name"].text(), fmt::format("web-v{}", i));
    EXPECT_EQ(image(i), "nginx:a");
    EXPECT_TRUE(image(i).data() == image(0).data()) << "the base was built again";
  }
}

TEST_F(Loading, IncludesAreListedThoughTheBuildFails) {
  using enum Include::Role;
  write("kustomization.yaml", R"(resources: [base, gone.yaml, web.yaml, "https://example.invalid/a.yaml"]
patches: [{path: patch.yaml}, {patch: "[]"}]
secretGenerator: [{name: 1, files: [key=key.pem]}]
transformers: [plugin.yaml]
helmCharts: [{valuesFile: values.yaml}]
)");
  write("plugin.yaml",
        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: other.yaml}\n");
  for (const char* name : {"base/x", "web.yaml", "patch.yaml", "key.pem", "other.yaml", "values.yaml"})
    write(name, "");
  std::vector<std::pair<Include::Role, std::string>> listed;
  for (const Include& include : Loader().includes(path("."))) listed.emplace_back(include.role, include.path);
  const decltype(listed) expected = {{kustomization, path("base")},        {resource, path("web.yaml")},
                                     {patch, path("patch.yaml")},          {generator_input, path("key.pem")},
                                     {configuration, path("plugin.yaml")}, {patch, path("other.yaml")},
                                     {configuration, path("values.yaml")}};
  EXPECT_EQ(listed, expected);
  EXPECT_FALSE(Loader().build(path(".")));
}

}  // namespace
}  // namespace kfast::kustomize
