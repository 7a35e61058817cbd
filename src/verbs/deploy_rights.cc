#include "verbs/deploy_rights.h"

namespace kfast {
namespace {

void add_rights_to_write(const Target& target, const review::PlannedObject& planned, bool was_read,
                         bool is_server_side, RightsCheck& rights) {
  using enum review::Action;
  const bool is_generated = target.is_hook && has_generated_name(target);
  const auto need = [&](std::string_view verb) {
    // A POST has no name for a rule to match.
    const bool has_name = verb != "list" && (verb != "create" || is_server_side) && !is_generated;
    rights.need(verb, target.collection(), has_name ? target.name : "", &target);
  };
  need("get");
  if (planned.action == create || planned.action == replace) need("create");
  if (!was_read || (planned.is_written && (is_server_side || (planned.action != create && !target.is_hook))))
    need("patch");
  if (planned.action == replace) need("delete");
  if (planned.action == update) rights.note_update(target);
  if (!target.is_hook) return need("list");
  if (planned.action == update) need("patch");
  if (may_be_deleted_as_hook(target) && marks_of(target).is_deleted_on_success) need("delete");
  if (is_generated && deletes_earlier_runs(target)) {
    need("list");
    need("delete");
  }
}

}  // namespace

void add_needed_rights(const ClusterPlan& plan, const review::Review& review, Pruner& pruner,
                       bool is_server_side, RightsCheck& rights) {
  for (const Step& step : plan.schedule().steps) {
    for (const Target* target : step.targets)
      add_rights_to_write(*target, review.objects[target->index], plan.live(*target).has_value(),
                          is_server_side, rights);
  }
  const Target& parent = pruner.parent().set().parent();
  for (const std::string_view verb : {"get", "patch"})
    rights.need(verb, parent.collection(), parent.name, nullptr);
  if (!pruner.parent().live().exists()) rights.need("create", parent.collection(), "", nullptr);
  for (const Collection& collection : pruner.searched()) rights.need("list", collection, "", nullptr);
  for (const ObjectSummary& object : plan.pruned())
    rights.need("delete", object.collection(), object.name, nullptr);
}

}  // namespace kfast
