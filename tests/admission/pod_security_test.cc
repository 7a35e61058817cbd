#include "admission/pod_security.h"

#include "admission/writes.h"
#include "base/text.h"

namespace kfast::admission {
namespace {

class PodSecurityTest : public Writes {
 protected:
  // In `labels`, `@` stands for their prefix.
  Value namespace_with(std::string labels) {
    replace_all(labels, "@", "pod-security.kubernetes.io/");
    return trees_(fmt::format("{{metadata: {{name: shop, labels: {{{}}}}}}}", labels));
  }
  void label(const std::string& labels, Stage stage = 0) {
    settings_.add({"", "Namespace"}, "", namespace_with(labels), stage);
  }
  std::string judge(std::string_view spec) { return reported_by<PodSecurity>(write(kPod), with_spec(spec)); }
  std::string judge_at(std::string_view level, std::string_view version, std::string_view spec) {
    label(fmt::format("@enforce: {}, @enforce-version: {}", level, version));
    return judge(spec);
  }
};

TEST_F(PodSecurityTest, RestrictedNamesEachMissingSetting) {
  EXPECT_EQ(judge_at("restricted", "latest", "containers: [{securityContext: {}}]"),
            "spec.containers[0].securityContext.capabilities spec.containers[0].securityContext.runAsNonRoot "
            "spec.containers[0].securityContext.seccompProfile "
            "spec.containers[0].securityContext.allowPrivilegeEscalation");
  EXPECT_EQ(problems_[0].rule, Rule::pod_security);
  EXPECT_EQ(problems_[0].message,
            "does not meet Pod Security level restricted:latest: each container must list ALL in "
            "capabilities.drop");
  EXPECT_EQ(
      judge("securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, containers: "
            "[{securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]"),
      "");
}

TEST_F(PodSecurityTest, ControlsChangeWithTheirVersion) {
  struct Change {
    std::string_view level;
    int minor;
    bool is_tighter;
    std::string_view spec;
  };
  const Change changes[] = {
      {"restricted", 8, true, "containers: [{securityContext: {runAsNonRoot: true}}]"},
      {"baseline", 19, true, "securityContext: {seccompProfile: {type: Unconfined}}"},
      {"restricted", 23, true, "securityContext: {runAsUser: 0}"},
      {"restricted", 25, false, "os: {name: windows}, containers: [{securityContext: {runAsNonRoot: true}}]"},
      {"baseline", 27, false, "securityContext: {sysctls: [{name: net.ipv4.ip_local_reserved_ports}]}"},
      {"baseline", 31, false, "securityContext: {seLinuxOptions: {type: container_engine_t}}"},
      {"baseline", 34, true, "initContainers: [{lifecycle: {preStop: {httpGet: {host: a}}}}]"},
      {"baseline", 35, false, "hostUsers: false, containers: [{securityContext: {procMount: Unmasked}}]"},
      {"restricted", 35, false, "hostUsers: false, securityContext: {runAsUser: 0, runAsNonRoot: false}"},
      {"baseline", 37, false, "securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat}]}"},
  };
  release_ = Release(37);
  for (const auto& [level, minor, is_tighter, spec] : changes) {
    EXPECT_EQ(judge_at(level, fmt::format("v1.{}", minor - 1), spec).empty(), is_tighter) << spec;
    EXPECT_NE(judge_at(level, fmt::format("v1.{}", minor), spec).empty(), is_tighter) << spec;
  }
}

TEST_F(PodSecurityTest, AServerKnowsNoVersionBeyondItsOwn) {
  const std::string_view probe = "containers: [{livenessProbe: {tcpSocket: {host: a}}}]";
  EXPECT_EQ(judge_at("baseline", "v1.99", probe), "spec.containers[0].livenessProbe.tcpSocket.host");
  release_ = Release(33);
  EXPECT_EQ(judge(probe), "");
}

TEST_F(PodSecurityTest, WarnsOnlyOfWhatItAdmits) {
  label("@enforce: baseline, @warn: restricted");
  EXPECT_EQ(judge("volumes: [{nfs: {}}]"), "?spec.volumes[0].nfs");
  EXPECT_EQ(judge("hostPID: true, volumes: [{nfs: {}}]"), "spec.hostPID");
  Request from_controller = write(kPod);
  from_controller.is_from_controller = true;
  EXPECT_EQ(reported_by<PodSecurity>(from_controller, with_spec("volumes: [{nfs: {}}]")), "");
}

TEST_F(PodSecurityTest, ATemplateGetsWarningsForTheEnforcedLevelUnlessWarnIsSet) {
  const Value deployment = with_spec("template: {spec: {hostIPC: true}}");
  label("@enforce: baseline");
  EXPECT_EQ(reported_by<PodSecurity>(write(kDeployment), deployment), "?spec.template.spec.hostIPC");
  label("@enforce: baseline, @warn: privileged");
  EXPECT_EQ(reported_by<PodSecurity>(write(kDeployment), deployment), "");
}

TEST_F(PodSecurityTest, AnInvalidLevelEnforcesTheMost) {
  label("@enforce: Baseline");
  EXPECT_EQ(judge("volumes: [{nfs: {}}]"), "spec.volumes[0].nfs");
}

TEST_F(PodSecurityTest, LabelsBindOnlyLaterStages) {
  label("@enforce: baseline", 2);
  stage_ = 2;
  EXPECT_EQ(judge("hostPID: true"), "");
  stage_ = 3;
  EXPECT_EQ(judge("hostPID: true"), "spec.hostPID");
}

TEST_F(PodSecurityTest, OnlyANewImageHasAnUpdateJudged) {
  label("@enforce: baseline");
  const Request update = write(kPod, "spec: {hostPID: true, containers: [{image: a}]}");
  EXPECT_EQ(reported_by<PodSecurity>(update, with_spec("hostPID: true, containers: [{image: a}]")), "");
  EXPECT_EQ(reported_by<PodSecurity>(update, with_spec("hostPID: true, containers: [{image: b}]")),
            "spec.hostPID");
}

TEST_F(PodSecurityTest, ANamespaceMayKeepInvalidLabelsButGainNone) {
  const Resource resource{"", "v1", "Namespace", "namespaces"};
  Request request = write(resource);
  const auto refusals = [&](const std::string& labels) {
    reported_by<PodSecurity>(request, namespace_with(labels));
    return problems_.size();
  };
  EXPECT_EQ(refusals("@enforce: baseline, @audit-version: v1.0, @warn-version: latest, @other: x"), 0);
  EXPECT_EQ(refusals("@audit: '', @warn-version: v1.05, @enforce-version: v1., @audit-version: v2.0"), 4);
  request.old = namespace_with("@warn: loud");
  EXPECT_EQ(refusals("@warn: loud, @enforce: baseline"), 0);
  EXPECT_EQ(refusals("@warn: louder"), 1);
}

}  // namespace
}  // namespace kfast::admission
