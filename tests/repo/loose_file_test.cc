#include "repo/loose_file.h"

#include <gtest/gtest.h>

namespace kfast::repo {
namespace {

constexpr const char* kHead = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";

std::optional<Reason> reason(const std::string& name, const std::string& text,
                             const std::string& chart = "") {
  return read_loose_file({"/top/" + name, chart}, name, text).reason;
}

TEST(LooseFile, ToolsHaveNoManifests) {
  EXPECT_EQ(reason("ci.yml", "on: push\njobs: {a: {with: {kind: x, v: '${{ env.A }}'}}}\n"),
            Reason::no_object);
  EXPECT_EQ(reason("mkdocs.yml", "kind: x\nemoji: !!python/name:a.b\n"), Reason::no_object);
  EXPECT_EQ(reason("tsconfig.json", "{\n  // kind\n  \"a\": 1,\n}\n"), Reason::no_object);
  EXPECT_EQ(reason(".drone.yml", "kind: pipeline\nname: a\n"), Reason::no_object);
  EXPECT_EQ(reason("a.yaml", "- op: add\n  path: /metadata/labels\n"), Reason::no_object);
  EXPECT_EQ(reason("a.json", R"({"a": {"apiVersion": "v1", "kind": "Pod"}})"), Reason::no_object);
  EXPECT_EQ(reason("zarf.yaml", "kind: ZarfPackageConfig\nmetadata: {name: a}\n"), Reason::no_object);
  EXPECT_EQ(reason("talos.yaml", "apiVersion: v1alpha1\nkind: HostnameConfig\n"), Reason::tool_settings);
  EXPECT_EQ(reason("skaffold.yaml", "apiVersion: skaffold/v4beta1\nkind: Config\n"), Reason::tool_settings);
  EXPECT_EQ(reason("kind.yaml", "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n"),
            Reason::tool_settings);
  EXPECT_EQ(reason("kubeconfig.yaml", "apiVersion: v1\nkind: Config\n"), Reason::tool_settings);
  EXPECT_EQ(reason("values-prod.yaml", "apiVersion: apps/v1\nkind: DaemonSet\nimage: a\n"), Reason::chart);
}

TEST(LooseFile, OfAChartOnlyPlainManifestsCount) {
  EXPECT_EQ(reason("templates/a.yaml", kHead, "/top"), Reason::chart);
  EXPECT_EQ(reason("tests/a.yaml", kHead, "/top"), Reason::chart);
  EXPECT_EQ(reason("crds/a.yaml", kHead, "/top"), std::nullopt);
  EXPECT_EQ(reason("examples/a.yaml", kHead, "/top"), std::nullopt);
}

TEST(LooseFile, TemplatesAreKnownWhereTheParserStumbles) {
  for (const char* rest :
       {"  namespace: {{ ns }}\n", "{{- if .A }}\ndata: {}\n{{- end }}\n", "  namespace: '{{ ns }}'\n",
        "{% if a %}\ndata: {}\n{% endif %}\n", "data: #@ values\n"})
    EXPECT_EQ(reason("a.yaml", kHead + std::string(rest)), Reason::template_file) << rest;
}

TEST(LooseFile, ABrokenManifestIsStillOne) {
  for (const std::string& text :
       {kHead + std::string("\tdata: {}\n"), kHead + std::string("<<<<<<< HEAD\n"),
        kHead + std::string("data:\n  a: \"{{ $labels.a }}\"\n b: c\n"),
        std::string("kind: ConfigMap\nmetadata: {name: a}\n"), std::string("apiVersion: apps/v1\nspec: {}\n"),
        std::string(R"({"apiVersion": "v1", "metadata": {}})"),
        std::string("apiVersion: v1\nmetadata: {name: a}\n"),
        std::string("{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\",\n"),
        std::string("{\n  \"kind\": \"ConfigMap\",\n  \"apiVersion\": \"v1\"\n  \"data\": [\n")}) {
    const LooseFile file = read_loose_file({"/top/a.yaml"}, "a.yaml", text);
    EXPECT_EQ(file.reason, std::nullopt) << text;
    EXPECT_EQ(file.manifests.remarks.size(), 1) << text;
  }
}

}  // namespace
}  // namespace kfast::repo
