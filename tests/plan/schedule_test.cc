#include "plan/schedule.h"

#include <gtest/gtest.h>

#include <random>

#include "support/targets.h"

namespace kfast {
namespace {

std::string marked(std::string_view kind, std::string_view name, std::string_view annotations = "") {
  return fmt::format("---\napiVersion: {}\nkind: {}\nmetadata: {{name: {}, annotations: {{{}}}}}\n",
                     kind == "Job" ? "batch/v1" : "v1", kind, name, annotations);
}

std::string wave_mark(int wave) { return fmt::format("argocd.argoproj.io/sync-wave: '{}'", wave); }

std::string needs_map(std::string_view name) {
  return fmt::format("config.kubernetes.io/depends-on: /namespaces/default/ConfigMap/{}", name);
}

// Each step as `prerequisites>targets>awaited`, or the first fault.
std::string steps_of(const std::string& yaml, bool is_installed = false) {
  TargetMaker make;
  const Schedule schedule = schedule_of(make(yaml, true), phases_of_deploy(is_installed));
  if (!schedule.faults.empty()) return schedule.faults[0].second.message;
  const auto names = [](const Targets& targets) {
    std::string text;
    for (const Target* target : targets) text += target->name;
    return text;
  };
  std::vector<std::string> steps;
  steps.reserve(schedule.steps.size());
  for (const Step& step : schedule.steps)
    steps.push_back(
        fmt::format("{}>{}>{}", names(step.prerequisites), names(step.targets), names(step.awaited)));
  return join(steps, " ");
}

TEST(Schedule, WavesGoInOrderAndEachIsAwaited) {
  EXPECT_EQ(steps_of(marked("ConfigMap", "a", wave_mark(10)) + marked("ConfigMap", "b") +
                     marked("ConfigMap", "c", wave_mark(-1)) + marked("ConfigMap", "d", wave_mark(10))),
            ">c>c >b>b >ad>ad");
}

TEST(Schedule, ADependentWaitsOnlyForWhatItNames) {
  EXPECT_EQ(steps_of(marked("ConfigMap", "a", needs_map("b")) + marked("ConfigMap", "b") +
                     marked("ConfigMap", "c")),
            ">bc> b>a>bca");
}

TEST(Schedule, HelmsJobsGoAloneByNameAfterTheRestOfTheirWeight) {
  const std::string yaml = marked("Job", "b", "helm.sh/hook: 'pre-install,post-upgrade'") +
                           marked("Job", "a", "helm.sh/hook: pre-install") +
                           marked("Secret", "z", "helm.sh/hook: Pre-Install") +
                           marked("Job", "x", "helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'") +
                           marked("Job", "t", "helm.sh/hook: test") + marked("ConfigMap", "m");
  EXPECT_EQ(steps_of(yaml), ">x>x >z> >a>a >b>b >m>m");
  EXPECT_EQ(steps_of(yaml, true), ">m>m >b>b");
}

TEST(Schedule, ArgosHooksGoTogetherAndOutrankHelms) {
  EXPECT_EQ(steps_of(marked("Job", "a", "argocd.argoproj.io/hook: Sync, helm.sh/hook: pre-install") +
                     marked("Job", "b", "argocd.argoproj.io/hook: PreSync") +
                     marked("Job", "c", "argocd.argoproj.io/hook: PreSync") +
                     marked("Job", "s", "argocd.argoproj.io/hook: Skip") + marked("ConfigMap", "m")),
            ">bc>bc >am>am");
}

TEST(Schedule, ANamespaceMovesAheadOfWhatIsInside) {
  EXPECT_EQ(steps_of(marked("Secret", "a", "helm.sh/hook: pre-install") +
                     marked("Namespace", "default", wave_mark(5))),
            ">adefault>default");
}

TEST(Schedule, AHookMayShareItsNameWithAMemberAndOnlyTheLastMemberCounts) {
  EXPECT_EQ(steps_of(marked("Secret", "a", wave_mark(1)) +
                     marked("Secret", "a", "helm.sh/hook: pre-install") + marked("Secret", "a")),
            ">a> >a>a");
}

TEST(Schedule, CyclesAreFaults) {
  EXPECT_EQ(steps_of(marked("ConfigMap", "a", needs_map("a"))),
            "this makes a cycle: ConfigMap/a needs ConfigMap/a");
  EXPECT_EQ(steps_of(marked("ConfigMap", "a", needs_map("b")) + marked("ConfigMap", "b", wave_mark(1))),
            "this makes a cycle: it depends on ConfigMap/b, whose wave comes after its own");
  EXPECT_EQ(steps_of(marked("Namespace", "default", needs_map("a")) + marked("ConfigMap", "a")),
            "this makes a cycle: Namespace/default needs ConfigMap/a needs Namespace/default");
}

TEST(Schedule, DeletesReverseTheOrderOfAnyGraphWithoutCycles) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 50; ++round) {
    std::vector<DeleteOrder> objects(20);
    for (std::size_t i = 0; i < objects.size(); ++i) {
      objects[i] = {std::to_string(i), static_cast<std::int64_t>(i / 7)};
      if (i > 0) objects[i].dependencies = {std::to_string(random() % i), "gone"};
    }
    std::map<std::string, std::size_t> step_of;
    for (std::size_t number = 0; const std::vector<std::size_t>& step : steps_for_delete(objects)) {
      for (const std::size_t index : step) step_of[objects[index].identity] = number;
      ++number;
    }
    ASSERT_EQ(step_of.size(), objects.size());
    for (const DeleteOrder& object : std::span(objects).subspan(1)) {
      EXPECT_LT(step_of[object.identity], step_of[object.dependencies[0]]);
      EXPECT_TRUE(object.wave == 0 || step_of[object.identity] < step_of["6"]);
    }
  }
}

}  // namespace
}  // namespace kfast
