#include "plan/planner.h"

#include "merge/plan.h"
#include "plan/live_source.h"
#include "support/targets.h"
#include "support/trees.h"

namespace kfast {
namespace {

class PlanningChanges : public testing::Test {
 protected:
  Change plan(std::string_view metadata, PlanInput input) {
    const Target& target = *make(fmt::format(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a, {}}}\ndata: {{k: new}}", metadata))[0];
    input.schema = make.known.schemas.find("v1", "ConfigMap");
    return plan_change(target, input, settings);
  }

  Value live(std::string_view more = "") {
    return yaml(
        fmt::format("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a, namespace: default, uid: u, "
                    "resourceVersion: '7'}}, data: {{k: old}}, {}}}",
                    more));
  }

  TargetMaker make;
  Trees yaml;
  PlanSettings settings;
};

TEST_F(PlanningChanges, PatchHoldsOnlyForTheVersionThatWasRead) {
  const Change change = plan("", {live()});
  EXPECT_EQ(yaml(change.body)["metadata"]["resourceVersion"].text(), "7");
  EXPECT_EQ(change.preconditions.uid, "u");
  EXPECT_FALSE(change.preconditions.is_pinned_to_other_version);
}

TEST_F(PlanningChanges, VersionInTheManifestOutranksThat) {
  const Change change = plan("resourceVersion: '3'", {.live = live(), .ignores_status = true});
  EXPECT_EQ(yaml(change.body)["metadata"]["resourceVersion"].text(), "3");
  EXPECT_TRUE(change.preconditions.is_pinned_to_other_version);
}

TEST_F(PlanningChanges, PatchThatIgnoresTheStatusTestsAllElse) {
  const Change change = plan("", {.live = live("status: {busy: true}"), .ignores_status = true});
  EXPECT_EQ(change.patch_type, kJsonPatchType);
  std::vector<std::string_view> tested;
  for (const Value operation : yaml(change.body).items()) {
    if (operation["op"].text() == "test") tested.push_back(operation["path"].text());
  }
  EXPECT_EQ(join(tested, " "),
            "/apiVersion /data /kind /metadata/annotations /metadata/labels /metadata/name "
            "/metadata/namespace /metadata/uid");
}

TEST_F(PlanningChanges, CheckTellsARefusalFromAReplacement) {
  const PlanInput input{.live = live("immutable: true"), .is_checked = true};
  EXPECT_EQ(plan("", input).expected, Outcome::Action::failed);
  settings.may_replace = true;
  EXPECT_TRUE(plan("", input).needs_replacement);
  EXPECT_EQ(plan("labels: {'bad key': a}", input).expected, Outcome::Action::failed);
}

TEST(ManifestSource, GivesTheLastDefinitionOrNothing) {
  TargetMaker make;
  const std::string head = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
  ManifestSource source(make(head + "data: {k: first}\n" + head + "data: {k: last}\n"));
  std::vector<std::string_view> found;
  const LiveSource::Handler handler = [&](const Target& /*target*/, const Answer<Value>& live) {
    found.push_back(live->exists() ? (*live)["data"]["k"].text() : "absent");
  };
  const Targets wanted = make.named("ConfigMap/a ConfigMap/b");
  EXPECT_TRUE(source.read(wanted, handler).await_ready());
  EXPECT_EQ(join(found, " "), "last absent");
}

}  // namespace
}  // namespace kfast
