#include "ready/scene.h"
#include "ready/vocabulary.h"
#include "schema/compiler.h"

namespace kfast::ready {
namespace {

// From `Ready=True Synced=False/Reason`.
std::string conditions(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view one : split(text, ' ')) {
    const auto [status, reason] = cut(cut(one, '=').second, '/');
    items.push_back(
        fmt::format("{{type: {}, status: '{}', reason: '{}'}}", cut(one, '=').first, status, reason));
  }
  return fmt::format("conditions: [{}]", join(items, ", "));
}

State state_of(std::string_view status, std::string_view spec = "") {
  return Scene("Widget.a.b").verdict(spec, status).state;
}

TEST(Custom, ReadsTheGeneration) {
  EXPECT_EQ(state_of("observedGeneration: 0, phase: Ready"), State::silent);
  for (const char* status :
       {"observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]", "observedGeneration: '1'",
        "conditions: [{type: Ready, status: 'True', observedGeneration: 1}]",
        "conditions: [{type: Stalled, status: 'True', observedGeneration: 1}]"})
    EXPECT_EQ(state_of(status), State::waiting) << status;
  for (const char* status : {"", "observedGeneration: '2'", "observedGeneration: 5f3c",
                             "conditions: [{type: Ready, status: 'True'}, {type: Degraded, status: 'True', "
                             "observedGeneration: 1}]"})
    EXPECT_EQ(state_of(status), State::ready) << status;
}

TEST(Custom, ReadsConditions) {
  for (const char* text :
       {"Ready=False", "Ready=Unknown", "Available=False", "Ready=True Synced=False",
        "Ready=True Degraded=True", "Ready=True Reconciling=True", "NotReady=True", "DiskReady=False",
        "PushFailed=True", "Available=True Progressing=False/ProgressDeadlineExceeded",
        "Complete=True/ExportFailed"})
    EXPECT_EQ(state_of(conditions(text)), State::waiting) << text;
  for (const char* text : {"Ready=True Active=False", "Ready=True BackupConfigured=False",
                           "Ready=False Ready=True", "Available=True Progressing=True/NewReplicaSetAvailable",
                           "Degraded=False", "Complete=True CleanupComplete=Unknown", "NoErrors=True"})
    EXPECT_EQ(state_of(conditions(text)), State::ready) << text;
  EXPECT_EQ(state_of(conditions("Stalled=True")), State::failed);
  EXPECT_EQ(Scene("Widget.a.b")
                .verdict("", "conditions: [{type: Ready, status: 'False', reason: Full, message: no room}]")
                .reason,
            "its Ready condition is false: Full: no room");
}

TEST(Custom, ReadsStatesAndCounts) {
  for (const char* status :
       {"phase: Failed", "state: provisioning", "phase: Ready, health: red", "ready: false", "ready: 'False'",
        "readyShards: 1/3", "state: 2, reason: no route", "jobState: {state: PENDING}",
        "errorMessage: no quota", "replicas: 3, readyReplicas: 2",
        "replicas: 3, readyReplicas: 3, updatedReplicas: 1"})
    EXPECT_EQ(state_of(status), State::waiting) << status;
  for (const char* status :
       {"phase: Running", "phase: Blue", "ready: 3/3", "state: 1", "runState: Stopped, podStatus: Missing",
        "phase: Ready, lastBackupStatus: Failed", "replicas: 3, readyReplicas: 3"})
    EXPECT_EQ(state_of(status), State::ready) << status;
  EXPECT_EQ(state_of("replicas: 1, readyReplicas: 1", "replicas: 2"), State::waiting);
  EXPECT_EQ(state_of("replicas: 2, updatedReplicas: 1", "updateStrategy: {partition: 1}"), State::ready);
}

TEST(Custom, KnowsCommonWords) {
  EXPECT_EQ(words_of("TLSSecret_not-found"), (std::vector<std::string>{"tls", "secret", "not", "found"}));
  for (const char* text : {"NotReady", "CREATE_FAILED", "OutOfSync", "not yet available"})
    EXPECT_EQ(meaning_of_state(text), Meaning::bad) << text;
  for (const char* text : {"InProgress", "Rebalancing", "WaitingForReady"})
    EXPECT_EQ(meaning_of_state(text), Meaning::busy) << text;
  for (const char* text : {"Running", "ProvisioningSucceeded", "NoErrors", "all is healthy"})
    EXPECT_EQ(meaning_of_state(text), Meaning::good) << text;
  EXPECT_EQ(meaning_of_state(""), Meaning::unknown);
}

TEST(Custom, ExpectsWhatTheSchemaPromises) {
  Scene scene("Widget.a.b");
  SchemaCompiler compiler;
  scene.subject.schema = compiler.compile(scene.yaml("{type: object, properties: {spec: {type: object}}}"));
  EXPECT_FALSE(needs_wait(scene.subject));

  scene.subject.schema =
      compiler.compile(scene.yaml("{properties: {status: {properties: {conditions: {type: array}}}}}"));
  EXPECT_TRUE(needs_wait(scene.subject));
  EXPECT_EQ(scene.verdict("", "").state, State::silent);
  EXPECT_EQ(scene.verdict("", "observedGeneration: 2").state, State::silent);
  EXPECT_EQ(scene.verdict("", "phase: Ready").state, State::ready);

  scene.subject.schema =
      compiler.compile(scene.yaml("{properties: {status: {default: {observedGeneration: -1}, properties: "
                                  "{conditions: {type: array}}}}}"));
  EXPECT_EQ(scene.verdict("", "observedGeneration: -1").state, State::waiting);
  EXPECT_EQ(scene.verdict("", "").state, State::ready);
}

TEST(Custom, DoubtsAStatusFromBeforeTheChange) {
  Scene scene("Widget.a.b");
  scene.subject.baseline = baseline_of(scene.object("", "phase: Ready"), Write::changed);
  EXPECT_EQ(scene.verdict("", "phase: Ready").state, State::likely_ready);
  EXPECT_EQ(scene.verdict("", "phase: Ready, size: 2").state, State::ready);
  scene.subject.baseline = baseline_of(scene.object("", conditions("Stalled=True")), Write::changed);
  EXPECT_EQ(scene.verdict("", conditions("Stalled=True")).state, State::waiting);
}

TEST(Custom, DoesNotWaitForWhatItsManifestSuspends) {
  Scene scene("Widget.a.b");
  scene.subject.manifest = scene.object("suspend: true", "");
  EXPECT_NE(scene.verdict("suspend: true", "observedGeneration: 1").warning, "");
}

TEST(Custom, AsksEachParentOfARoute) {
  const auto parent = [](std::string_view name, std::string_view text) {
    return fmt::format("{{parentRef: {{name: {}, kind: Gateway}}, {}}}", name, conditions(text));
  };
  const auto verdict = [&](std::string_view parents) {
    return Scene("HTTPRoute.gateway.networking.k8s.io")
        .verdict("parentRefs: [{name: a}, {name: b}]",
                 fmt::format("parents: [{}, {}]", parent("a", "Accepted=True"), parents));
  };
  EXPECT_EQ(verdict(parent("b", "Accepted=True") + ", " + parent("left", "Accepted=False")).state,
            State::ready);
  EXPECT_EQ(verdict(parent("left", "Accepted=True")).reason, "parent b has not accepted it yet");
  EXPECT_EQ(verdict(parent("b", "Accepted=True ResolvedRefs=False/BackendNotFound")).reason,
            "for parent b, its ResolvedRefs condition is false: BackendNotFound");
  EXPECT_EQ(Scene("Gateway.gateway.networking.k8s.io").verdict("", conditions("Accepted=True")).state,
            State::waiting);
}

}  // namespace
}  // namespace kfast::ready
