#include "base/text.h"
#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"

namespace kfast::rules::pod {
namespace {

void check_only_images_change(const Field& containers, Value old) {
  if (containers.size() != old.size())
    return containers.reject("cannot gain or lose a container in a live Pod");
  for (std::size_t i = 0; i < old.size(); ++i)
    check_members_unchanged(containers.at(i), old.items()[i], {"image"});
}

void check_deadline_only_shrinks(const Field& deadline, Value old) {
  if (old.is_set() && (!deadline.is_set() || deadline.integer() > old.integer())) {
    deadline.reject("can only be lowered from {} in a live Pod", old.integer());
  }
}

// Admission plugins put these back on every update.
bool may_be_restored(Value toleration) {
  const std::string_view key = toleration["key"].text();
  return toleration["operator"].text() == "Exists" && contains(key, "/");
}

void check_tolerations_only_grow(const Field& tolerations, Value old) {
  SeenIdentities kept;
  for (const Value toleration : tolerations.value().items()) kept.is_new(toleration_identity(toleration));
  for (const Value toleration : old.items()) {
    if (!may_be_restored(toleration) && kept.is_new(toleration_identity(toleration))) {
      return tolerations.reject("can only gain items in a live Pod, or change their tolerationSeconds");
    }
  }
}

void check_gates_only_shrink(const Field& gates, Value old) {
  const ItemIndex before(old);
  for (const Field gate : gates.items()) {
    if (!before.has(gate["name"].text())) gate.reject("cannot be added to a live Pod");
  }
}

// While it is gated, a Pod's choice of nodes may narrow.
void check_gated_placement(const Field& spec, Value old) {
  for (const Member& label : old["nodeSelector"].members()) {
    check_unchanged(spec["nodeSelector"][label.name()], label.value);
  }
  check_members_unchanged(spec["affinity"], old["affinity"], {"nodeAffinity"});
  constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
  const Field terms = spec["affinity"]["nodeAffinity"][kRequired]["nodeSelectorTerms"];
  const Value old_terms = old["affinity"]["nodeAffinity"][kRequired]["nodeSelectorTerms"];
  if (old_terms.size() == 0) return;
  if (terms.size() != old_terms.size()) return terms.reject("cannot gain or lose a term in a live Pod");
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (const std::string_view key : {"matchExpressions", "matchFields"}) {
      const std::span<const Value> now = terms.at(i)[key].value().items();
      const std::span<const Value> before = old_terms.items()[i][key].items();
      if (!std::ranges::equal(now.first(std::min(now.size(), before.size())), before, is_equivalent)) {
        terms.at(i)[key].reject("can only gain items at its end in a live Pod");
      }
    }
  }
}

void check_fixed_annotations(const Field& annotations, Value old) {
  const auto is_fixed = [](std::string_view key) {
    return key == kMirrorAnnotation || key.starts_with(kAppArmorAnnotation);
  };
  for (const auto [key, annotation] : annotations.entries()) {
    if (is_fixed(key) && !old[key].exists()) annotation.reject("cannot be added to a live Pod");
  }
  for (const Member& member : old.members()) {
    if (is_fixed(member.name())) check_unchanged(annotations[member.name()], member.value);
  }
}

}  // namespace

void check_pod_update(const Subject& subject) {
  const Field spec = subject.object["spec"];
  const Value old = subject.old["spec"];
  const bool is_gated = old["schedulingGates"].size() != 0;
  // An admission plugin keeps the priority and the preemption policy if they are left out.
  const auto unless_set = [&](std::string_view key) { return spec[key].is_set() ? "" : key; };
  check_members_unchanged(
      spec, old,
      {"containers", "initContainers", "activeDeadlineSeconds", "tolerations", "schedulingGates",
       is_gated ? "nodeSelector" : "", is_gated ? "affinity" : "", unless_set("priority"),
       unless_set("preemptionPolicy"), spec["serviceAccountName"].is_empty() ? "" : "serviceAccount",
       spec["terminationGracePeriodSeconds"].integer() < 0 ? "terminationGracePeriodSeconds" : ""});
  check_only_images_change(spec["containers"], old["containers"]);
  check_only_images_change(spec["initContainers"], old["initContainers"]);
  check_deadline_only_shrinks(spec["activeDeadlineSeconds"], old["activeDeadlineSeconds"]);
  check_tolerations_only_grow(spec["tolerations"], old["tolerations"]);
  check_gates_only_shrink(spec["schedulingGates"], old["schedulingGates"]);
  if (is_gated) check_gated_placement(spec, old);
  check_fixed_annotations(subject.object["metadata"]["annotations"], subject.old["metadata"]["annotations"]);
}

}  // namespace kfast::rules::pod
