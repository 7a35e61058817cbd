#include "admission/limit_ranges.h"

#include "admission/writes.h"

namespace kfast::admission {
namespace {

class LimitRangesTest : public Writes {
 protected:
  void range(std::string_view name, std::string_view item) {
    given(kLimitRangeKind, name, fmt::format("spec: {{limits: [{{{}}}]}}", item));
  }
  Value mutated(Value pod) { return LimitRanges(settings_).mutate(trees_.arena, write(kPod), pod); }
  Value first_resources(std::string_view spec) {
    return mutated(with_spec(spec))["spec"]["containers"].items()[0]["resources"];
  }
  std::string judge(std::string_view spec) { return reported_by<LimitRanges>(write(kPod), with_spec(spec)); }
};

TEST_F(LimitRangesTest, FillsInWhatIsMissingAndSaysSo) {
  range("a", "type: Container, default: {cpu: '2'}, defaultRequest: {memory: 1Mi, cpu: '1'}");
  const Value pod = mutated(
      with_spec("containers: [{name: c, resources: {limits: {cpu: '3'}}}], initContainers: [{name: i}]"));
  EXPECT_EQ(pod["spec"]["containers"].items()[0]["resources"],
            trees_("{limits: {cpu: '3'}, requests: {cpu: '1', memory: 1Mi}}"));
  EXPECT_EQ(pod["metadata"]["annotations"]["kubernetes.io/limit-ranger"].text(),
            "LimitRanger plugin set: cpu, memory request for container c; "
            "cpu, memory request for init container i; cpu limit for init container i");
  EXPECT_TRUE(mutated(pod).is_shared_with(pod));
}

TEST_F(LimitRangesTest, TakesTheSmallestOfCompetingDefaultsThatFit) {
  range("large", "type: Container, default: {cpu: '4'}, defaultRequest: {cpu: '1'}");
  range("small", "type: Container, default: {cpu: '2'}, defaultRequest: {cpu: '2'}");
  EXPECT_EQ(first_resources("containers: [{}]"), trees_("{limits: {cpu: '2'}, requests: {cpu: '1'}}"));
  const std::string_view greedy = "containers: [{resources: {requests: {cpu: '3'}}}]";
  EXPECT_EQ(first_resources(greedy)["limits"], trees_("{cpu: '4'}"));
  range("floor", "type: Pod, min: {cpu: '2'}");
  EXPECT_EQ(first_resources("containers: [{}]")["requests"], trees_("{cpu: '2'}"));
}

TEST_F(LimitRangesTest, NotesADefaultThatHadARival) {
  range("a", "type: Container, defaultRequest: {cpu: '1', memory: '1'}");
  range("b", "type: Container, defaultRequest: {cpu: '2', memory: '1'}");
  const auto judge_mutated = [&](std::string_view spec) {
    return reported_by<LimitRanges>(write(kPod), mutated(with_spec(spec)));
  };
  EXPECT_EQ(judge_mutated("containers: [{}]"), "?spec.containers");
  EXPECT_EQ(judge_mutated("containers: [{resources: {requests: {cpu: '1'}}}]"), "");
}

TEST_F(LimitRangesTest, BoundsEachContainer) {
  range("a", "type: Container, min: {cpu: 100m}, max: {memory: 1Gi}");
  EXPECT_EQ(judge("containers: [{resources: {requests: {cpu: 0.1}, limits: {memory: 1024Mi}}}]"), "");
  EXPECT_EQ(judge("initContainers: [{resources: {limits: {memory: 1025Mi}}}]"),
            "spec.initContainers[0].resources.requests spec.initContainers[0].resources.limits.memory");
  EXPECT_EQ(problems_[1].rule, Rule::limit_range);
  EXPECT_EQ(
      problems_[1].message,
      "does not meet LimitRange \"a\": a container needs a limit for memory of at most 1Gi, and this has "
      "a limit of 1025Mi");
}

TEST_F(LimitRangesTest, ARatioNeedsBothAmounts) {
  range("a", "type: Container, maxLimitRequestRatio: {cpu: 1500m}");
  EXPECT_EQ(judge("containers: [{resources: {requests: {cpu: 2}, limits: {cpu: 3}}}]"), "");
  EXPECT_EQ(judge("containers: [{resources: {requests: {cpu: 2}, limits: {cpu: 3001m}}}]"),
            "spec.containers[0].resources.limits.cpu");
  EXPECT_EQ(judge("containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 0}}}]"),
            "spec.containers[0].resources.requests.cpu");
}

TEST_F(LimitRangesTest, APodIsBoundedAtItsBusiest) {
  range("a", "type: Pod, max: {cpu: 3}");
  const auto with_init = [&](std::string_view policy) {
    return judge(fmt::format("containers: [{{{0}}}, {{}}], initContainers: [{{{0}, restartPolicy: {1}}}]",
                             "resources: {limits: {cpu: 2}}", policy));
  };
  EXPECT_EQ(with_init("null"), "");
  EXPECT_EQ(with_init("Always"), "spec.containers");
  EXPECT_EQ(judge("resources: {limits: {cpu: 4}}, containers: [{}]"), "spec.resources.limits.cpu");
  EXPECT_EQ(reported_by<LimitRanges>(write(kPod, "{}"), with_spec("containers: [{}]")), "");
}

TEST_F(LimitRangesTest, BoundsTheRequestOfAClaimOnUpdatesToo) {
  range("a", "type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 2Gi}");
  const auto judge_size = [&](std::string_view size) {
    return reported_by<LimitRanges>(write(kClaim, "{}"),
                                    with_spec(fmt::format("resources: {{requests: {{storage: {}}}}}", size)));
  };
  EXPECT_EQ(judge_size("2Gi"), "");
  EXPECT_EQ(judge_size("1G"), "spec.resources.requests.storage");
  EXPECT_EQ(judge_size("3Gi"), "spec.resources.requests.storage");
}

}  // namespace
}  // namespace kfast::admission
