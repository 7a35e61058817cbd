#include "apply/stages.h"

#include <gtest/gtest.h>

#include <deque>

#include "base/text.h"

namespace kfast {
namespace {

class Staging : public testing::Test {
 protected:
  // From `Kind.group` words.
  void give(std::string_view input) {
    for (const std::string_view word : split(input, ' ')) {
      const Resource& resource = resources.emplace_back(
          Resource{std::string(cut(word, '.').second), "v1", std::string(cut(word, '.').first), "", true});
      items.push_back(&storage.emplace_back(Item{.index = items.size(), .resource = &resource}));
    }
  }

  static std::string indices(const std::vector<Stage>& stages) {
    std::string text;
    for (const Stage& stage : stages) {
      text += text.empty() ? "" : " ";
      for (const Item* item : stage) text += std::to_string(item->index);
    }
    return text;
  }

  std::deque<Resource> resources;
  std::deque<Item> storage;
  std::vector<Item*> items;
};

TEST_F(Staging, WhatOthersNeedComesFirst) {
  give("Mesh.a.b Deployment.apps Service.a.b Service Role.rbac.authorization.k8s.io Namespace ConfigMap");
  EXPECT_EQ(indices(stages_for_apply(items)), "5 4 36 0 12");
  EXPECT_EQ(indices(stages_for_delete(items)), "02 1 36 5 4");
}

TEST_F(Staging, OnlyANeededNamespaceMovesAheadOfAWebhook) {
  give("ConfigMap ValidatingWebhookConfiguration.admissionregistration.k8s.io ConfigMap Namespace Namespace");
  items[0]->home = items[4];
  EXPECT_EQ(indices(stages_for_apply(items)), "4 0 1 3 2");
}

TEST_F(Staging, RepeatsFollowEachOther) {
  give("ConfigMap ConfigMap ConfigMap ConfigMap");
  items[1]->first_definition = items[2]->first_definition = items[0];
  EXPECT_EQ(indices(stages_for_apply(items)), "03 1 2");
}

}  // namespace
}  // namespace kfast
