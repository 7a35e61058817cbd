#include "plan/hooks.h"

#include "plan/applyset.h"

namespace kfast {

std::string generated_name(Value manifest, std::string_view suffix) {
  constexpr std::size_t kLongestName = 63;
  return std::string(manifest["metadata"]["generateName"].text().substr(0, kLongestName - suffix.size()))
      .append(suffix);
}

bool may_be_deleted_as_hook(const Target& hook) {
  return !hook.is("", "Namespace") && !hook.resource->is_crd() && !hook.is_also_member;
}

bool deletes_earlier_runs(const Target& hook) {
  const OrderMarks marks = marks_of(hook);
  return may_be_deleted_as_hook(hook) && (marks.is_deleted_before_run || marks.is_deleted_on_success);
}

HookStart start_of_hook(const Target& hook, Value live, const PlanSettings& settings) {
  if (!live.exists()) return HookStart::apply;
  const std::string_view set = set_of(live);
  // The planner refuses it.
  if (!set.empty() && set != settings.set_id && !settings.may_adopt) return HookStart::apply;
  // Whatever the policy: a failed or killed run leaves it behind, and it would not run again.
  if (hook.runs_to_an_end()) return HookStart::recreate;
  if (hook.is_also_member) return HookStart::leave;
  return marks_of(hook).is_deleted_before_run && may_be_deleted_as_hook(hook) ? HookStart::recreate
                                                                              : HookStart::apply;
}

ObjectSummary summary_of_hook(const Target& hook, Value live, std::string_view manager) {
  ObjectSummary summary = ObjectSummary::of(*hook.resource, live);
  summary.origin = origin_of(*hook.resource, live, manager);
  // Argo CD's options are about prune and a set's removal, and a Job cannot run again in place.
  if (hook.runs_to_an_end() && summary.keep.from_any_delete.starts_with("argocd.")) summary.keep = {};
  return summary;
}

Finding spared_hook(const Target& hook, const Ruling& ruling) {
  if (!hook.runs_to_an_end()) {
    return hook.finding(Severity::note, Rule::delete_guard,
                        "the hook is updated in place and not made anew, since " + ruling.reason);
  }
  return hook.finding(Severity::error, Rule::delete_guard,
                      "the hook cannot run again, and its last run is not deleted, since " + ruling.reason,
                      "delete it by name");
}

}  // namespace kfast
