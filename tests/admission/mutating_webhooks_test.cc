#include "admission/mutating_webhooks.h"

#include "admission/policy_cluster.h"

namespace kfast::admission {
namespace {

using MutatingWebhooksTest = PolicyCluster;

TEST_F(MutatingWebhooksTest, NamesTheFirstThatMayMatch) {
  add(R"(
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: hooks}
webhooks:
- name: no-rules
- name: by-name
  rules: &pods [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  matchConditions: [{name: a, expression: object.metadata.name == 'web'}, {name: b, expression: request.userInfo.uid != ''}]
- name: by-namespace
  rules: *pods
  namespaceSelector: {matchLabels: {inject: enabled}}
)",
      1);
  add("{apiVersion: v1, kind: Namespace, metadata: {name: plain}}");
  const MutatingWebhooks webhooks(settings);
  const auto first = [&](std::string_view kind, std::string_view metadata, Stage stage = kAfterTheRun) {
    const Value object = trees(fmt::format("{{apiVersion: v1, kind: {}, metadata: {{{}}}}}", kind, metadata));
    return webhooks.first_match(request_for(object, {}, stage), object);
  };
  EXPECT_EQ(first("Pod", "name: web, namespace: plain"), "by-name");
  EXPECT_EQ(first("Pod", "name: web, namespace: plain", 1), "");
  EXPECT_EQ(first("Pod", "name: db, namespace: plain"), "");
  EXPECT_EQ(first("Pod", "name: db, namespace: unknown"), "by-namespace");
  EXPECT_EQ(first("Service", "name: web, namespace: unknown"), "");
}

}  // namespace
}  // namespace kfast::admission
