#include "ready/scene.h"

namespace kfast::ready {
namespace {

constexpr std::string_view kRolledOut =
    "observedGeneration: 3, replicas: 1, updatedReplicas: 1, availableReplicas: 1";
constexpr std::string_view kComplete = "conditions: [{type: Complete, status: 'True'}]";

TEST(Judge, FollowsEachKindsStatus) {
  using enum State;
  struct Case {
    const char* kind;
    const char* spec;
    const char* status;
    State state;
  };
  const std::vector<Case> cases = {
      {"Deployment.apps", "", "observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1",
       ready},
      {"Deployment.apps", "", "observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1",
       waiting},
      {"Deployment.apps", "", "observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 1",
       waiting},
      {"Deployment.apps", "replicas: 0", "observedGeneration: 2", ready},
      {"Deployment.apps", "",
       "observedGeneration: 1, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]", waiting},
      {"Deployment.apps", "",
       "observedGeneration: 2, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]", failed},
      {"StatefulSet.apps", "", "observedGeneration: 2, readyReplicas: 1, updatedReplicas: 1", waiting},
      {"StatefulSet.apps", "replicas: 2", "observedGeneration: 2, availableReplicas: 2, updatedReplicas: 1",
       waiting},
      {"StatefulSet.apps", "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}",
       "observedGeneration: 2, availableReplicas: 2, updatedReplicas: 1", ready},
      {"StatefulSet.apps", "replicas: 2, updateStrategy: {rollingUpdate: {partition: 5}}",
       "observedGeneration: 2, availableReplicas: 2", ready},
      {"StatefulSet.apps", "updateStrategy: {type: OnDelete}", "observedGeneration: 2", waiting},
      {"DaemonSet.apps", "",
       "observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1",
       waiting},
      {"DaemonSet.apps", "", "observedGeneration: 2", ready},
      {"ReplicaSet.apps", "", "observedGeneration: 2, replicas: 1", waiting},
      {"ReplicationController", "", "observedGeneration: 2, availableReplicas: 1", ready},
      {"Job.batch", "", "conditions: [{type: Complete, status: 'True'}]", ready},
      {"Job.batch", "", "conditions: [{type: Failed, status: 'True'}]", failed},
      {"Job.batch", "", "failed: 2", waiting},
      {"Pod", "", "phase: Running", waiting},
      {"Pod", "", "phase: Running, conditions: [{type: Ready, status: 'True'}]", ready},
      {"Pod", "", "phase: Running, observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]",
       waiting},
      {"Pod", "", "phase: Failed", failed},
      {"PersistentVolumeClaim", "", "phase: Pending", waiting},
      {"PersistentVolumeClaim", "", "phase: Bound", ready},
      {"PersistentVolumeClaim", "", "phase: Lost", failed},
      {"Service", "type: LoadBalancer", "", waiting},
      {"Service", "type: LoadBalancer", "loadBalancer: {ingress: [{hostname: x}]}", ready},
      {"CustomResourceDefinition.apiextensions.k8s.io", "",
       "conditions: [{type: NamesAccepted, status: 'False'}]", failed},
      {"APIService.apiregistration.k8s.io", "", "conditions: [{type: Available, status: 'False'}]", waiting},
      {"APIService.apiregistration.k8s.io", "", "conditions: [{type: Available, status: 'True'}]", ready},
  };
  for (const Case& one : cases)
    EXPECT_EQ(Scene(one.kind).verdict(one.spec, one.status).state, one.state)
        << one.kind << " " << one.status;
}

TEST(Judge, KnowsWhatNeedsNoWait) {
  EXPECT_FALSE(needs_wait(Scene("ConfigMap").subject));
  EXPECT_FALSE(needs_wait(Scene("CronJob.batch").subject));
  EXPECT_TRUE(needs_wait(Scene("Service.a.b").subject));
  Scene service("Service");
  EXPECT_FALSE(needs_wait(service.subject));
  service.subject.manifest = service.object("type: LoadBalancer", "");
  EXPECT_TRUE(needs_wait(service.subject));
}

TEST(Judge, WarnsOfPodsThatOnDeleteLeaves) {
  const Verdict verdict =
      Scene("StatefulSet.apps")
          .verdict("updateStrategy: {type: OnDelete}", "observedGeneration: 2, availableReplicas: 1");
  EXPECT_EQ(verdict.state, State::ready);
  EXPECT_TRUE(contains(verdict.warning, "1 old Pod"));
}

TEST(Judge, TellsAnEarlierDeadlineFromThisOne) {
  const auto passed = [](int generation, std::string_view time) {
    return fmt::format(
        "observedGeneration: {}, conditions: [{{type: Progressing, reason: ProgressDeadlineExceeded, "
        "lastUpdateTime: {}}}]",
        generation, time);
  };
  Scene scene("Deployment.apps");
  scene.subject.baseline = baseline_of(scene.object("", passed(1, "then")), Write::changed);
  EXPECT_EQ(scene.verdict("", passed(2, "then")).state, State::waiting);
  EXPECT_EQ(scene.verdict("", passed(2, "now")).state, State::failed);
  scene.subject.baseline = baseline_of(scene.object("", passed(2, "then")), Write::none);
  EXPECT_EQ(scene.verdict("", passed(2, "then")).state, State::failed);
}

TEST(Judge, AsksWhoPausedOrSuspended) {
  for (const auto& [kind, spec] :
       {std::pair("Deployment.apps", "paused: true"), std::pair("Job.batch", "suspend: true")}) {
    Scene scene(kind);
    EXPECT_EQ(scene.verdict(spec, "").state, State::failed);
    scene.subject.manifest = scene.object(spec, "");
    EXPECT_EQ(scene.verdict(spec, "").state, State::ready);
    EXPECT_NE(scene.verdict(spec, "").warning, "");
    EXPECT_EQ(scene.verdict("", "").state, State::waiting);
  }
}

TEST(Judge, DoesNotWaitForAClaimThatWaitsForAPod) {
  Scene scene("PersistentVolumeClaim");
  scene.subject.binds_at_first_pod = true;
  EXPECT_EQ(scene.verdict("", "phase: Pending").state, State::ready);
  EXPECT_EQ(scene.verdict("volumeName: disk", "phase: Pending").state, State::waiting);
}

TEST(Judge, WaitsOnlyForWhatThisRunAskedFor) {
  Scene scene("Deployment.apps");
  scene.subject.baseline =
      baseline_of(scene.object("replicas: 4, template: {a: 1, b: 2}", ""), Write::changed);
  EXPECT_EQ(scene.verdict("template: {b: 2, a: 1}", kRolledOut, "uid: a, generation: 3").state, State::ready);
  EXPECT_EQ(scene.verdict("template: {a: 0}", kRolledOut, "uid: a, generation: 3").state, State::failed);
  EXPECT_EQ(scene.verdict("template: {a: 0}", kRolledOut, "uid: a, generation: 1").state, State::waiting);
  EXPECT_EQ(scene.verdict("template: {a: 1, b: 2}", kRolledOut, "uid: b, generation: 2").state,
            State::failed);
  EXPECT_EQ(scene.verdict("template: {a: 1, b: 2}", kRolledOut, "uid: a, deletionTimestamp: t").state,
            State::failed);
  EXPECT_EQ(judge_deleted(scene.subject, scene.object("", kRolledOut)).state, State::failed);
}

TEST(Judge, KeepsTheResultOfAJobThatIsCleanedUp) {
  Scene scene("Job.batch");
  scene.subject.baseline = baseline_of(scene.object("", ""), Write::created);
  EXPECT_EQ(scene.verdict("", kComplete, "uid: a, deletionTimestamp: t").state, State::ready);
  EXPECT_EQ(judge_deleted(scene.subject, scene.object("", kComplete)).state, State::ready);
  EXPECT_EQ(judge_deleted(scene.subject, scene.object("", kComplete, "uid: b")).state, State::failed);
  EXPECT_EQ(judge_deleted(scene.subject, scene.object("", "active: 1")).reason, "it was deleted");

  const auto by_events = [&](std::string_view events) {
    return judge_deleted(scene.subject, {}, scene.yaml(events).items());
  };
  EXPECT_EQ(by_events("[{involvedObject: {uid: a}, reason: Completed}]").state, State::ready);
  EXPECT_EQ(by_events("[{involvedObject: {uid: b}, reason: Completed}]").state, State::failed);
  EXPECT_TRUE(
      contains(by_events("[{regarding: {uid: a}, reason: BackoffLimitExceeded}]").reason, "BackoffLimit"));
}

}  // namespace
}  // namespace kfast::ready
