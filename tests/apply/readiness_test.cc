#include "apply/readiness.h"

#include "base/result.h"
#include "base/text.h"
#include "support/trees.h"

namespace kfast {
namespace {

TEST(Readiness, FollowsEachKindsStatus) {
  using enum Readiness::State;
  struct Case {
    const char* kind;
    const char* spec;
    const char* status;
    Readiness::State state;
  };
  const std::vector<Case> cases = {
      {"Deployment.apps", "", "observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1",
       ready},
      {"Deployment.apps", "", "observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1",
       pending},
      {"Deployment.apps", "", "observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 1",
       pending},
      {"Deployment.apps", "",
       "observedGeneration: 1, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]", pending},
      {"StatefulSet.apps", "replicas: 2", "observedGeneration: 2, readyReplicas: 2, updatedReplicas: 1",
       pending},
      {"StatefulSet.apps", "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}",
       "observedGeneration: 2, readyReplicas: 2, updatedReplicas: 1", ready},
      {"DaemonSet.apps", "",
       "observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1",
       pending},
      {"DaemonSet.apps", "", "observedGeneration: 2", ready},
      {"Job.batch", "", "conditions: [{type: Complete, status: 'True'}]", ready},
      {"Job.batch", "", "conditions: [{type: Failed, status: 'True'}]", failed},
      {"Pod", "", "phase: Running", pending},
      {"Pod", "", "phase: Running, conditions: [{type: Ready, status: 'True'}]", ready},
      {"Pod", "", "phase: Failed", failed},
      {"PersistentVolumeClaim", "", "phase: Pending", pending},
      {"PersistentVolumeClaim", "", "phase: Bound", ready},
      {"Service", "type: LoadBalancer", "", pending},
      {"Service", "type: LoadBalancer", "loadBalancer: {ingress: [{hostname: x}]}", ready},
      {"CustomResourceDefinition.apiextensions.k8s.io", "",
       "conditions: [{type: NamesAccepted, status: 'False'}]", failed},
      {"Widget.a.b", "", "", ready},
      {"Widget.a.b", "", "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]", pending},
      {"Widget.a.b", "", "conditions: [{type: Ready, status: 'True', observedGeneration: 1}]", pending},
      {"Widget.a.b", "", "conditions: [{type: Ready, status: 'False'}]", pending},
      {"Widget.a.b", "", "observedGeneration: 2, conditions: [{type: Stalled, status: 'True'}]", failed},
  };
  Trees yaml;
  for (const Case& one : cases) {
    const Resource resource{std::string(cut(one.kind, '.').second), "v1",
                            std::string(cut(one.kind, '.').first)};
    const Value live = yaml(
        fmt::format("{{metadata: {{generation: 2}}, spec: {{{}}}, status: {{{}}}}}", one.spec, one.status));
    EXPECT_EQ(readiness_of(resource, live, nullptr).state, one.state) << one.kind << " " << one.status;
  }
}

}  // namespace
}  // namespace kfast
