#include "plan/graph.h"

#include <gtest/gtest.h>

#include "support/targets.h"

namespace kfast {
namespace {

// The indices of each stage's targets.
std::string stages_of(const Graph& graph) {
  std::string text;
  for (const Graph::Node& node : graph.nodes())
    text += node.target == nullptr ? " " : std::to_string(node.target->index);
  return std::string(trim(text));
}

TEST(Graph, WhatOthersNeedComesFirstAndGoesLast) {
  TargetMaker make;
  const Targets targets = make.named(
      "Widget/a Deployment/a Widget/b Service/a Role/a Namespace/a ConfigMap/a CustomResourceDefinition/a");
  EXPECT_EQ(stages_of(graph_for_apply(targets)), "57 4 36 0 12");
  const auto waves = waves_for_delete(targets);
  EXPECT_EQ(stages_of(graph_for_delete(waves[0])), "02");
  EXPECT_EQ(stages_of(graph_for_delete(waves[1])), "7");
  EXPECT_EQ(stages_of(graph_for_delete(waves[2])), "1 36 5 4");
  EXPECT_EQ(stages_of(graph_in_order(targets)), "0 1 2 3 4 5 6 7");
}

TEST(Graph, OnlyANeededNamespaceMovesAheadOfAWebhook) {
  TargetMaker make;
  const Targets targets = make.named(
      "ConfigMap/a/shop ValidatingWebhookConfiguration/a ConfigMap/b Namespace/other Namespace/shop");
  EXPECT_EQ(stages_of(graph_for_apply(targets)), "4 0 1 3 2");
}

TEST(Graph, DefinitionsOfOneObjectFollowEachOtherAndNothingElseWaitsForThem) {
  TargetMaker make;
  const Graph graph = graph_for_apply(make.named("ConfigMap/a ConfigMap/a ConfigMap/a ConfigMap/b"));
  const std::vector<Graph::Node>& nodes = graph.nodes();
  EXPECT_EQ(nodes[0].successors, std::vector<std::size_t>{1});
  EXPECT_EQ(nodes[1].successors, std::vector<std::size_t>{2});
  EXPECT_EQ(nodes[3].prerequisites, 0U);
  EXPECT_EQ(nodes[4].prerequisites, 4U);
}

TEST(Graph, EachTargetWaitsForTheBarrierBeforeIt) {
  TargetMaker make;
  const Graph graph = graph_for_apply(make.named("Pod/a Pod/b Role/a"));
  EXPECT_EQ(graph.nodes()[0].barrier, 1U);
  EXPECT_EQ(graph.nodes()[1].successors, (std::vector<std::size_t>{2, 3}));
  EXPECT_EQ(graph.nodes()[3].prerequisites, 1U);
}

}  // namespace
}  // namespace kfast
