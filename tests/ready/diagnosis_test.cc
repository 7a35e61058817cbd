#include "ready/diagnosis.h"

#include <fmt/core.h>

#include "base/text.h"
#include "support/trees.h"

namespace kfast::ready {
namespace {

constexpr std::string_view kReady = "phase: Running, conditions: [{type: Ready, status: 'True'}]";
constexpr std::string_view kEvicted = "phase: Failed, reason: Evicted, message: low on memory";

std::string container(std::string_view fields, std::string_view list = "containerStatuses") {
  return fmt::format("{}: [{{name: app, image: 'web:2', {}}}]", list, fields);
}
std::string held(std::string_view reason, std::string_view message = "") {
  return container(fmt::format("state: {{waiting: {{reason: {}, message: '{}'}}}}", reason, message));
}
std::string looping(std::string_view list = "containerStatuses") {
  return container(
      "restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, "
      "lastState: {terminated: {exitCode: 137, reason: OOMKilled, message: heap}}",
      list);
}

class Pods : public testing::Test {
 protected:
  void add(std::string_view status, std::string_view owner = "w", std::string_view metadata = "") {
    pods.push_back(
        yaml(fmt::format("{{metadata: {{name: p{0}, uid: u{0}, ownerReferences: [{{uid: {1}, controller: "
                         "true}}], {2}}}, status: {{{3}}}}}",
                         pods.size(), owner, metadata, status)));
  }
  Diagnosis of(std::string_view kind, std::string_view fields = "") {
    return diagnose({kind, yaml(fmt::format("{{metadata: {{uid: w, generation: 2}}, {}}}", fields)),
                     revisions.items(), pods, events.items()});
  }
  Diagnosis of_one(std::string_view status, std::string_view kind = "ReplicaSet") {
    pods.clear();
    add(status);
    return of(kind);
  }
  std::string text_of(std::string_view status) { return of_one(status).groups.at(0).cause.text; }

  Trees yaml;
  std::vector<Value> pods;
  Value revisions;
  Value events;
};

TEST_F(Pods, AreListedByTheSelector) {
  EXPECT_EQ(
      selector_of("Deployment",
                  yaml("spec: {selector: {matchLabels: {a: b}, matchExpressions: ["
                       "{key: c, operator: NotIn, values: [d, e]}, {key: f, operator: DoesNotExist}]}}")),
      "a=b,c notin (d,e),!f");
  EXPECT_EQ(selector_of("ReplicationController", yaml("spec: {selector: {a: b}}")), "a=b");
}

TEST_F(Pods, GiveTheirCauseInTheClustersWords) {
  EXPECT_EQ(text_of(held("ErrImagePull", "not found")),
            "container app cannot get image web:2: ErrImagePull: not found");
  EXPECT_EQ(text_of(looping("initContainerStatuses") + ", " + held("PodInitializing")),
            "init container app keeps crashing (CrashLoopBackOff) with exit code 137, after 4 restarts: "
            "OOMKilled: heap");
  EXPECT_EQ(text_of(held("CreateContainerConfigError", "no key a in Secret b")),
            "container app cannot start: CreateContainerConfigError: no key a in Secret b");
  EXPECT_EQ(
      text_of("conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no cpu}]"),
      "not scheduled: Unschedulable: no cpu");
  EXPECT_EQ(text_of(kEvicted), "stopped: Evicted: low on memory");
  EXPECT_EQ(of_one(looping()).groups.at(0).cause.log, PodCause::Log::previous);
  EXPECT_TRUE(of_one(kReady).groups.empty());
}

TEST_F(Pods, TakeTheRestFromEvents) {
  events = yaml(R"(
- {involvedObject: {uid: u0}, reason: Unhealthy, message: refused, lastTimestamp: '2030-01-01T00:00:01Z'}
- {involvedObject: {uid: u0}, reason: Unhealthy, message: status 503, lastTimestamp: '2030-01-01T00:00:02Z'}
- {involvedObject: {uid: other}, reason: FailedMount, message: not ours}
- {regarding: {uid: u0}, reason: FailedMount, note: no ConfigMap c}
- {involvedObject: {uid: u0}, reason: Failed, message: 'pulling "web:2": manifest unknown'}
)");
  EXPECT_EQ(text_of(container("state: {running: {}}")),
            "container app is running, but not ready: Unhealthy: status 503");
  EXPECT_EQ(text_of(held("ContainerCreating")), "not started yet: FailedMount: no ConfigMap c");
  EXPECT_TRUE(of_one(held("ImagePullBackOff", "backing off")).is_doomed);
}

TEST_F(Pods, AreDoomedOnlyByWhatWillNotPass) {
  for (const std::string& status :
       {looping(), held("ErrImagePull", "web:2: not found"), held("InvalidImageName"),
        held("CreateContainerConfigError"), held("RunContainerError")})
    EXPECT_TRUE(of_one(status).is_doomed) << status;
  for (const std::string& status :
       {held("ErrImagePull", "i/o timeout"), held("ImagePullBackOff"), std::string(kEvicted),
        held("CreateContainerError", "context deadline exceeded"),
        container("state: {terminated: {exitCode: 1}}"), std::string("phase: Pending")})
    EXPECT_FALSE(of_one(status).is_doomed) << status;
  EXPECT_FALSE(of_one(looping(), "Job").is_doomed);
  EXPECT_TRUE(of_one(held("InvalidImageName"), "Job").is_doomed);
  EXPECT_TRUE(of("Pod", "status: {" + looping() + "}").is_doomed);
}

TEST_F(Pods, AreGroupedByCause) {
  add(kEvicted);
  add(held("ImagePullBackOff"));
  add(held("ErrImagePull", "not found"));
  const Diagnosis diagnosis = of("ReplicaSet");
  ASSERT_EQ(diagnosis.groups.size(), 2U);
  EXPECT_TRUE(to_string(diagnosis.groups[0]).starts_with("Pod p2 and 1 more: container app cannot get"));
  of_one(looping());
  add(kEvicted);
  EXPECT_TRUE(of("ReplicaSet").is_doomed);
  add(kReady);
  EXPECT_FALSE(of("ReplicaSet").is_doomed);
}

TEST_F(Pods, OfADeploymentAreThoseOfItsTemplate) {
  revisions = yaml(R"(
- metadata: {uid: old, ownerReferences: [{uid: w, controller: true}]}
  spec: {template: {metadata: {labels: {a: b, pod-template-hash: x}}, spec: 1}}
- metadata: {uid: new, ownerReferences: [{uid: w, controller: true}]}
  spec: {template: {metadata: {labels: {a: b, pod-template-hash: z}}, spec: 2}}
  status: {conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: over quota}]}
)");
  add(kReady, "old");
  add(kReady, "new", "deletionTimestamp: t");
  add(looping(), "new");
  const auto at = [&](int spec) {
    return of("Deployment",
              fmt::format("spec: {{template: {{metadata: {{labels: {{a: b}}}}, spec: {}}}}}", spec));
  };
  EXPECT_TRUE(at(2).is_doomed);
  EXPECT_EQ(at(2).refusal, "FailedCreate: over quota");
  for (const int spec : {1, 3})
    EXPECT_TRUE(!at(spec).is_doomed && at(spec).groups.empty() && at(spec).refusal.empty());
}

TEST_F(Pods, OfOtherSetsGoByTheirRevisionLabel) {
  add(kReady, "w", "labels: {controller-revision-hash: old}");
  add(looping(), "w", "labels: {controller-revision-hash: new}");
  EXPECT_TRUE(of("StatefulSet", "status: {observedGeneration: 2, updateRevision: new}").is_doomed);
  EXPECT_FALSE(of("StatefulSet", "status: {observedGeneration: 1, updateRevision: new}").is_doomed);
  const Diagnosis blocked = of("StatefulSet", "status: {observedGeneration: 2, updateRevision: newer}");
  EXPECT_TRUE(!blocked.is_doomed && blocked.groups.at(0).is_outdated);

  EXPECT_FALSE(of("DaemonSet", "status: {observedGeneration: 2}").is_doomed);
  revisions = yaml(R"(
- {revision: 3, metadata: {labels: {controller-revision-hash: new}, ownerReferences: [{uid: w, controller: true}]}}
- {revision: 2, metadata: {labels: {controller-revision-hash: old}, ownerReferences: [{uid: w, controller: true}]}}
)");
  EXPECT_TRUE(of("DaemonSet", "status: {observedGeneration: 2}").is_doomed);
}

TEST_F(Pods, ThatNeverAppearedAreExplainedByAnEvent) {
  const std::string refused =
      "- {involvedObject: {uid: w}, reason: FailedCreate, message: forbidden, lastTimestamp: "
      "'2030-01-01T00:00:01Z'}\n";
  events = yaml(refused);
  EXPECT_EQ(of("Job").refusal, "FailedCreate: forbidden");
  EXPECT_FALSE(of("Job").is_doomed);
  events =
      yaml(refused +
           "- {involvedObject: {uid: w}, reason: SuccessfulCreate, lastTimestamp: '2030-01-01T00:00:09Z'}");
  EXPECT_EQ(of("Job").refusal, "");
}

}  // namespace
}  // namespace kfast::ready
