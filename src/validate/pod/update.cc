#include "base/text.h"
#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"

namespace kfast::rules::pod {
namespace {

void check_only_images_change(const Versions& containers, const Changes& changes) {
  if (containers.now.size() != containers.before.size())
    return containers.now.reject("cannot gain or lose a container in a live Pod");
  for (std::size_t i = 0; i < containers.now.size(); ++i) changes.check_members(containers.at(i), {"image"});
}

void check_deadline_only_shrinks(const Field& deadline, Value old) {
  if (old.is_set() && (!deadline.is_set() || deadline.integer() > old.integer())) {
    deadline.reject("can only be lowered from {} in a live Pod", old.integer());
  }
}

// Admission plugins put these back on every update: those for a node in trouble unless the Pod has its
// own, and those for a node with an extended resource.
bool may_be_restored(Value toleration, Value others) {
  const std::string_view key = toleration["key"].text();
  if (toleration["operator"].text() != "Exists") return false;
  if (toleration["effect"].text() == "NoSchedule") return contains(key, "/");
  const auto covers = [&](Value other) {
    return is_one_of(other["key"].text(), {key, ""}) && is_one_of(other["effect"].text(), {"NoExecute", ""});
  };
  return is_one_of(key, {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}) &&
         toleration["effect"].text() == "NoExecute" && std::ranges::none_of(others.items(), covers);
}

void check_tolerations_only_grow(const Field& tolerations, Value old) {
  SeenIdentities kept;
  for (const Value toleration : tolerations.value().items()) kept.is_new(toleration_identity(toleration));
  for (const Value toleration : old.items()) {
    if (kept.is_new(toleration_identity(toleration)) && !may_be_restored(toleration, tolerations.value())) {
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

// A term that is empty selects no node, so it cannot narrow.
void check_term_only_narrows(const Versions& term) {
  const bool was_empty = is_equivalent(term.before, {});
  for (const std::string_view key : {"matchExpressions", "matchFields"}) {
    const std::span<const Value> now = term.now[key].value().items();
    const std::span<const Value> before = term.before[key].items();
    if (was_empty && !now.empty()) {
      reject_change(term.now[key]);
    } else if (!std::ranges::equal(now.first(std::min(now.size(), before.size())), before, is_equivalent)) {
      term.now[key].reject("can only gain items at its end in a live Pod");
    }
  }
}

// While it is gated, a Pod's choice of nodes may narrow.
void check_gated_placement(const Versions& spec, const Changes& changes) {
  for (const Member& label : spec.before["nodeSelector"].members()) {
    changes.check_member(spec["nodeSelector"], label.name());
  }
  changes.check_members(spec["affinity"], {"nodeAffinity"});
  const Versions terms =
      spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"];
  if (terms.before.size() == 0) return;
  if (terms.now.size() != terms.before.size())
    return terms.now.reject("cannot gain or lose a term in a live Pod");
  for (std::size_t i = 0; i < terms.now.size(); ++i) check_term_only_narrows(terms.at(i));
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
  const Changes changes(subject);
  const Versions specs = versions_of(subject)["spec"];
  const Field spec = specs.now;
  const Value old = specs.before;
  const bool is_gated = old["schedulingGates"].size() != 0;
  // An admission plugin keeps the priority and the preemption policy if they are left out.
  const auto unless_set = [&](std::string_view key) { return spec[key].is_set() ? "" : key; };
  changes.check_members(specs, {"containers", "initContainers", "activeDeadlineSeconds", "tolerations",
                                "schedulingGates", is_gated ? "nodeSelector" : "", is_gated ? "affinity" : "",
                                unless_set("priority"), unless_set("preemptionPolicy")});
  check_only_images_change(specs["containers"], changes);
  check_only_images_change(specs["initContainers"], changes);
  check_deadline_only_shrinks(spec["activeDeadlineSeconds"], old["activeDeadlineSeconds"]);
  check_tolerations_only_grow(spec["tolerations"], old["tolerations"]);
  check_gates_only_shrink(spec["schedulingGates"], old["schedulingGates"]);
  if (is_gated) check_gated_placement(specs, changes);
  check_fixed_annotations(subject.object["metadata"]["annotations"], subject.old["metadata"]["annotations"]);
}

}  // namespace kfast::rules::pod
