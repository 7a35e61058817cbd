// These also run under TSan.
#include <gtest/gtest.h>

#include "base/files.h"
#include "kfast/apply.h"
#include "kfast/validate.h"

namespace kfast {
namespace {

constexpr int kPairs = 1500;
constexpr std::string_view kLateCrd = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
      size: {type: integer, x-kubernetes-validations: [{rule: self % 100 != 0}]}}}}}
)";

// Many chunks, in one large file and in small ones. Every hundredth ConfigMap and Widget is invalid.
class ManyChunks : public testing::Test {
 protected:
  ManyChunks() {
    std::string large;
    for (int i = 0; i < kPairs; ++i) {
      large +=
          fmt::format("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: m{}\n{}: {{k: {:x<200}}}\n---\n",
                      i, i % 100 == 0 ? "dta" : "data", "");
      if (i % 100 == 0) expected.push_back(fmt::format("m{}", i));
    }
    EXPECT_TRUE(write_file(folder.path() + "/0.yaml", large));
    for (int i = 0; i < kPairs; ++i) {
      const std::string widget =
          fmt::format("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: w{0}}}\nsize: {0}\n", i);
      EXPECT_TRUE(write_file(fmt::format("{}/1-{:04}.yaml", folder.path(), i), widget));
      if (i % 100 == 0) expected.push_back(fmt::format("w{}", i));
    }
    EXPECT_TRUE(write_file(folder.path() + "/2.yaml", kLateCrd));
  }

  TemporaryFolder folder = TemporaryFolder::create("input-").value();
  std::vector<std::string> expected;
  std::vector<std::string> invalid;
};

TEST_F(ManyChunks, ValidateTellsInInputOrderAndFindsALateCrd) {
  const ValidateSummary summary = validate({.input = {{folder.path()}}},
                                           [&](const Verdict& verdict) { invalid.push_back(verdict.name); });
  EXPECT_EQ(invalid, expected);
  EXPECT_EQ(summary.valid + summary.invalid, 2U * kPairs + 1);
}

TEST_F(ManyChunks, OfflineDryRunAgrees) {
  Observer observer;
  observer.on_outcome = [&](const Outcome& outcome) {
    if (outcome.action != Outcome::Action::created) invalid.push_back(outcome.name);
  };
  unsetenv("KUBERNETES_SERVICE_HOST");
  const ApplyOptions options{
      .input = {{folder.path()}}, .connection = {.kubeconfig = "/dev/null"}, .dry_run = DryRun::client};
  EXPECT_FALSE(kfast::apply(options, observer).succeeded);
  EXPECT_EQ(invalid, expected);
}

}  // namespace
}  // namespace kfast
