#include "plan/guard.h"

#include "manifest/metadata.h"
#include "support/targets.h"
#include "support/trees.h"

namespace kfast {
namespace {

using Objection = Ruling::Objection;

class Guarding : public testing::Test {
 protected:
  // Its name is its UID too.
  ObjectSummary& add(std::string_view kind, std::string_view name, std::vector<std::string> owners = {}) {
    const Resource& resource = make.resource(kind);
    return inventory.objects.emplace_back(ObjectSummary{&resource, resource.is_namespaced ? "shop" : "",
                                                        std::string(name), std::string(name),
                                                        std::move(owners)});
  }

  // That on the first of the objects.
  Ruling ruling(std::initializer_list<std::string_view> names) {
    std::vector<ObjectSummary> objects;
    for (const std::string_view name : names)
      objects.push_back(*std::ranges::find(inventory.objects, name, &ObjectSummary::name));
    return guard_deletes(objects, inventory, rules)[0];
  }
  Objection objection(std::string_view name) { return ruling({name}).objection; }

  TargetMaker make;
  const Target* in_input = make.named("Secret/a")[0];
  Inventory inventory;
  GuardRules rules;
};

TEST_F(Guarding, PruneSparesWhatHoldsAnObjectOfTheInput) {
  add("Namespace", "shop");
  add("CustomResourceDefinition", "widgets.example.com");
  add("Deployment", "owner");
  add("ReplicaSet", "between", {"owner"});
  add("ConfigMap", "bystander");
  add("Widget", "needed", {"between"}).needed_as = in_input;
  rules.allows_data_loss = true;
  for (const std::string_view name : {"shop", "widgets.example.com", "owner", "between"})
    EXPECT_EQ(ruling({name}).reason, "it would take along Widget/needed, which is in the input") << name;
  EXPECT_EQ(objection("bystander"), Objection::none);
  rules.orphans_dependents = true;
  EXPECT_EQ(objection("owner"), Objection::none);
  EXPECT_EQ(objection("shop"), Objection::needed);
}

TEST_F(Guarding, DependentStaysWhileOneOfItsOwnersDoes) {
  add("ConfigMap", "one");
  add("ConfigMap", "two");
  add("Secret", "shared", {"one", "two"}).needed_as = in_input;
  EXPECT_EQ(objection("one"), Objection::none);
  EXPECT_EQ(ruling({"one", "two"}).objection, Objection::needed);
  inventory.objects.back().owners = {"one", "long gone"};
  EXPECT_EQ(objection("one"), Objection::needed);
}

TEST_F(Guarding, OwnersInACircleEndTheSearch) {
  add("ConfigMap", "one", {"two"});
  add("ConfigMap", "two", {"one"});
  EXPECT_EQ(objection("one"), Objection::none);
}

TEST_F(Guarding, KeepMarkProtectsWhatHoldsItToo) {
  add("Namespace", "shop");
  add("Widget", "owner");
  add("ConfigMap", "kept", {"owner"}).keep = {"the-mark", "the-mark"};
  EXPECT_EQ(ruling({"kept"}).reason, "it is marked to keep by the-mark");
  EXPECT_EQ(objection("shop"), Objection::marked_to_keep);
  rules.allows_data_loss = true;
  EXPECT_EQ(objection("owner"), Objection::marked_to_keep);
  rules.purpose = GuardRules::Purpose::replace;
  EXPECT_EQ(objection("owner"), Objection::none);
}

TEST_F(Guarding, OnlyAReplacementStopsAtData) {
  add("Namespace", "shop");
  add("CustomResourceDefinition", "widgets.example.com");
  add("PersistentVolume", "disk");
  add("Widget", "database");
  add("PersistentVolumeClaim", "bound", {"database"}).is_bound_claim = true;
  add("PersistentVolumeClaim", "pending");
  for (const std::string_view name : {"shop", "widgets.example.com", "disk", "database", "bound"}) {
    rules = {GuardRules::Purpose::prune};
    EXPECT_EQ(objection(name), Objection::none) << name;
    rules = {GuardRules::Purpose::replace};
    EXPECT_EQ(objection(name), Objection::data_loss) << name;
    rules.allows_data_loss = true;
    EXPECT_EQ(objection(name), Objection::none) << name;
  }
  rules.allows_data_loss = false;
  EXPECT_EQ(objection("pending"), Objection::none);
}

TEST_F(Guarding, WhatEveryNamespaceGetsIsNoContent) {
  rules.purpose = GuardRules::Purpose::replace;
  add("Namespace", "shop");
  add("ServiceAccount", "default");
  add("ConfigMap", "kube-root-ca.crt");
  EXPECT_EQ(objection("shop"), Objection::none);
}

TEST_F(Guarding, ReplacementMayTakeAlongOnlyWhatCanBeMadeAgainAtOnce) {
  rules = {GuardRules::Purpose::replace, true};
  add("Service", "db");
  add("Endpoints", "db").needed_as = in_input;
  inventory.objects.back().uid = "other";
  EXPECT_EQ(ruling({"db"}).taken_along, Targets{in_input});
  add("Secret", "owned", {"db"}).needed_as = in_input;
  EXPECT_EQ(objection("db"), Objection::needed);
}

TEST_F(Guarding, WhatCouldNotBeListedIsNotTakenForEmpty) {
  add("Namespace", "shop");
  add("CustomResourceDefinition", "widgets.example.com");
  add("StatefulSet", "db");
  add("ConfigMap", "settings");
  inventory.gaps = {{"persistentvolumeclaims.", "elsewhere"}};
  EXPECT_EQ(objection("shop"), Objection::none);
  inventory.gaps = {{"persistentvolumeclaims.", "shop"}, {"widgets.example.com", ""}};
  EXPECT_EQ(objection("shop"), Objection::unknown_contents);
  EXPECT_EQ(objection("widgets.example.com"), Objection::unknown_contents);
  EXPECT_EQ(objection("db"), Objection::none);
  rules.purpose = GuardRules::Purpose::replace;
  EXPECT_EQ(objection("db"), Objection::unknown_contents);
  EXPECT_EQ(objection("settings"), Objection::none);
}

TEST(KeepMarks, AreThoseOfEachTool) {
  Trees yaml;
  const auto marks = [&](std::string_view metadata) {
    return keep_marks_of(yaml(fmt::format("metadata: {{{}}}", metadata)));
  };
  for (const std::string_view mark :
       {"helm.sh/resource-policy: ' Keep'", "argocd.argoproj.io/sync-options: 'Replace=true, Prune=false'",
        "argocd.argoproj.io/sync-options: Prune=confirm", "kustomize.toolkit.fluxcd.io/prune: Disabled",
        "kapp.k14s.io/delete-strategy: orphan", "cli-utils.sigs.k8s.io/on-remove: keep",
        "client.lifecycle.config.k8s.io/deletion: detach"})
    EXPECT_EQ(marks(fmt::format("annotations: {{{}}}", mark)).from_prune, cut(mark, ':').first);
  EXPECT_NE(marks("labels: {kustomize.toolkit.fluxcd.io/prune: disabled}").from_prune, "");
  EXPECT_EQ(marks("annotations: {kustomize.toolkit.fluxcd.io/prune: enabled}").from_any_delete, "");
  const KeepMarks stays = marks("annotations: {argocd.argoproj.io/sync-options: Delete=false}");
  EXPECT_TRUE(stays.from_prune.empty() && !stays.from_any_delete.empty());
}

TEST(Origin, TellsAppliedObjectsFromCopies) {
  Trees yaml;
  const Resource service{"", "v1", "Service", "services", true};
  const auto origin = [&](std::string_view metadata) {
    return origin_of(service, yaml(fmt::format("metadata: {{name: web, namespace: shop, {}}}", metadata)),
                     "ci");
  };
  const auto applied_as = [&](std::string_view api_version, std::string_view name,
                              std::string_view namespace_name) {
    return origin(fmt::format(
        R"(ownerReferences: [{{}}], annotations: {{kubectl.kubernetes.io/last-applied-configuration: )"
        R"('{{"apiVersion":"{}","kind":"Service","metadata":{{"name":"{}","namespace":"{}"}}}}'}})",
        api_version, name, namespace_name));
  };
  EXPECT_EQ(applied_as("v1", "web", "shop"), Origin::applied);
  EXPECT_EQ(applied_as("serving.example.com/v1", "web", "shop"), Origin::copied_annotation);
  EXPECT_EQ(applied_as("v1", "other", "shop"), Origin::copied_annotation);
  EXPECT_EQ(applied_as("v1", "web", "other"), Origin::copied_annotation);
  EXPECT_EQ(origin("ownerReferences: [{}], managedFields: [{manager: ci, operation: Apply}]"),
            Origin::applied);
  EXPECT_EQ(origin("ownerReferences: [{}], managedFields: [{manager: operator, operation: Apply}]"),
            Origin::made_by_owner);
  const auto annotated_by = [&](std::string_view manager) {
    return origin(fmt::format(
        "ownerReferences: [{{controller: true}}], annotations: {{{0}: '{{}}'}}, managedFields: [{{manager: "
        "{1}, "
        "operation: Update, fieldsV1: {{'f:metadata': {{'f:annotations': {{'f:{0}': {{}}}}}}}}}}]",
        kLastApplied, manager));
  };
  EXPECT_EQ(annotated_by("kubectl-client-side-apply"), Origin::applied);
  EXPECT_EQ(annotated_by("operator"), Origin::made_by_owner);
  EXPECT_EQ(origin(""), Origin::unmarked);
}

}  // namespace
}  // namespace kfast
