// What a real server cannot settle here: other releases, limits and notes. The rest is compared with one by
// tests/differential/server_warnings.py.
#include "support/framed_cases.h"

namespace kfast {
namespace {

using Lines = std::vector<std::string>;

// As "RULE FIELD".
Lines remarks_on(std::string_view yaml, std::string_view live = {}, int minor = kServerMinor) {
  Lines remarks;
  for (const Finding& finding : judge_yaml(yaml, live, minor)) {
    if (finding.severity != Severity::error) remarks.push_back(finding.rule + " " + finding.field);
  }
  return remarks;
}

std::string service_with(std::string_view spec) {
  return fmt::format(
      "{{apiVersion: v1, kind: Service, metadata: {{name: a}}, spec: {{ports: [{{port: 1}}], {}}}}}", spec);
}

std::string workload(std::string_view kind, std::string_view name, std::string_view container = "",
                     std::string_view pod = "") {
  return fmt::format(R"({{apiVersion: apps/v1, kind: {}, metadata: {{name: {}}}, spec: {{
      selector: {{matchLabels: {{a: b}}}}, template: {{metadata: {{labels: {{a: b}}}}, spec: {{
      containers: [{{name: a, image: a, {}}}], {}}}}}}}}})",
                     kind, name, container, pod);
}

std::string numbered(std::string_view item, int count) {
  std::string items;
  for (int i = 0; i < count; ++i) items += with_replaced(item, "@", std::to_string(i)) + ",";
  return items;
}

TEST(Warnings, FollowTheRelease) {
  const std::string endpoints = "{apiVersion: v1, kind: Endpoints, metadata: {name: a}}";
  EXPECT_EQ(remarks_on(endpoints, {}, 32), Lines{});
  EXPECT_EQ(remarks_on(endpoints, {}, 33), Lines{"deprecated-api apiVersion"});
  const std::string external = service_with("externalIPs: [192.0.2.1]");
  EXPECT_EQ(remarks_on(external, {}, 35), Lines{});
  EXPECT_EQ(remarks_on(external, {}, 36), Lines{"deprecated-field spec.externalIPs"});
  const std::string headless = service_with("externalIPs: [192.0.2.1], clusterIP: None");
  EXPECT_EQ(remarks_on(headless, {}, 33), Lines{});
  EXPECT_EQ(remarks_on(headless, {}, 36), Lines{"ignored-field spec.externalIPs"});
  const std::string close = service_with("trafficDistribution: PreferClose");
  EXPECT_EQ(remarks_on(close, {}, 34), Lines{});
  EXPECT_EQ(remarks_on(close, {}, 35), Lines{"deprecated-field spec.trafficDistribution"});
  const std::string quota =
      "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {cpu: 2, limits.cpu: 1}}}";
  EXPECT_EQ(remarks_on(quota, {}, 34), Lines{});
  EXPECT_EQ(remarks_on(quota, {}, 36), Lines{"doubtful-value spec.hard.cpu"});
}

TEST(Warnings, ComeAgainOnlyWithANewGeneration) {
  const std::string live = workload("Deployment", "a.b", "resources: {limits: {memory: 512m}}");
  EXPECT_EQ(remarks_on(live).size(), 2U);
  EXPECT_EQ(remarks_on(with_replaced(live, "name: a.b", "name: a.b, labels: {c: d}"), live), Lines{});
  EXPECT_EQ(remarks_on(with_replaced(live, "image: a", "image: b"), live),
            Lines{"fractional-bytes spec.template.spec.containers[0].resources.limits.memory"});
}

TEST(Warnings, LeaveOutWhatIsRefused) {
  EXPECT_EQ(remarks_on(workload("Deployment", "A.b")), Lines{});
  EXPECT_EQ(remarks_on(workload("Deployment", "a.b", "env: 1")), Lines{});
}

TEST(Warnings, FindOneRepeatInALongList) {
  const std::string env = "env: [" + numbered("{name: V@}", 200) + "{name: V3}, {name: V150}]";
  EXPECT_EQ(remarks_on(workload("Deployment", "a", env)),
            (Lines{"duplicate-env spec.template.spec.containers[0].env[200]",
                   "duplicate-env spec.template.spec.containers[0].env[201]"}));
  const std::string volumes = "volumes: [{name: a, secret: {secretName: a, items: [" +
                              numbered("{key: a, path: p@}", 200) + "{key: a, path: p1/a}]}}]";
  EXPECT_EQ(remarks_on(workload("Deployment", "a", "", volumes)),
            Lines{"overlapping-paths spec.template.spec.volumes[0].secret.items[200].path"});
}

TEST(Warnings, AreLimitedInNumber) {
  const std::string ports = "ports: [" + numbered("{containerPort: 80}", 500) + "]";
  EXPECT_EQ(remarks_on(workload("Deployment", "a", ports)).size(), kMostProblems);
}

TEST(Warnings, ShowNothingOfASecret) {
  const std::vector<Finding> findings = judge_yaml(R"({apiVersion: v1, kind: Secret, metadata: {name: a},
      type: kubernetes.io/tls, stringData: {tls.crt: "-----BEGIN hunter2-----", tls.key: hunter2}})");
  ASSERT_EQ(findings.size(), 1U);
  const Finding& finding = findings[0];
  EXPECT_EQ(finding.rule, "doubtful-value");
  EXPECT_FALSE(contains(finding.message + finding.hint + finding.source_line, "hunter2"));
}

// The real controllers make Pods at each of the shorter lengths, and fail beyond them.
TEST(LongNames, AreNotedWherePodsCannotBeMade) {
  const Lines noted = {"name-too-long metadata.name"};
  EXPECT_EQ(remarks_on(workload("StatefulSet", std::string(52, 'a'))), Lines{});
  EXPECT_EQ(remarks_on(workload("StatefulSet", std::string(53, 'a'))), noted);
  EXPECT_EQ(remarks_on(workload("DaemonSet", std::string(242, 'a'))), Lines{});
  EXPECT_EQ(remarks_on(workload("DaemonSet", std::string(243, 'a'))), noted);
  const std::string cron_job =
      "{apiVersion: batch/v1, kind: CronJob, metadata: {name: " + std::string(52, 'a') +
      R"(}, spec: {schedule: 0 0 * * *, jobTemplate: {spec: {completionMode: Indexed,
      completions: @, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}})";
  EXPECT_EQ(remarks_on(with_replaced(cron_job, "@", "10")), Lines{});
  EXPECT_EQ(remarks_on(with_replaced(cron_job, "@", "11")), noted);
}

}  // namespace
}  // namespace kfast
