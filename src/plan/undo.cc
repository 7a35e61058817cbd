#include "plan/undo.h"

#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/merge_patch.h"
#include "merge/ownership.h"
#include "merge/plan.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

Value without_bookkeeping(Arena& arena, Value object) {
  Value metadata = object["metadata"];
  for (const std::string_view key : {"uid", "resourceVersion", "generation", "creationTimestamp",
                                     "managedFields", "deletionTimestamp", "deletionGracePeriodSeconds"})
    metadata = with(arena, metadata, key, {});
  return with(arena, object, "metadata", metadata);
}

// With both maps always there, a patch removes single keys and never those that others have added.
Value revertible_part(Arena& arena, const Target& target, Value object) {
  object = without_bookkeeping(arena, object);
  for (const std::string_view key : {"labels", "annotations"}) {
    if (!object["metadata"][key].is_map())
      object = with(arena, object, {"metadata", key}, Value::empty_map());
  }
  if (target.is_autoscaled) object = with(arena, object, {"spec", "replicas"}, {});
  return target.resource->has_status ? with(arena, object, "status", {}) : object;
}

bool is_same_writer(Value one, Value other) {
  return one["manager"] == other["manager"] && one["operation"] == other["operation"] &&
         one["subresource"] == other["subresource"];
}

}  // namespace

Change plan_undo(const Target& target, Value before, Value written, Value live) {
  if (!live.exists()) return plan_recreation(before);
  Arena arena;
  const Value now = revertible_part(arena, target, live);
  const Value reverted = apply_merge_patch(arena, now,
                                           merge_patch_between(arena, revertible_part(arena, target, written),
                                                               revertible_part(arena, target, before)));
  const Value metadata = live["metadata"];
  Change change;
  change.preconditions = {std::string(metadata["uid"].text()),
                          std::string(metadata["resourceVersion"].text())};
  if (reverted == now) return change;
  change.action = Change::Action::patch;
  change.expected = Outcome::Action::configured;
  change.patch_type = kMergePatchType;
  // It names no version: a failing workload's status changes all the time, and the patch does not rest on it.
  change.body =
      to_json(with(arena, merge_patch_between(arena, now, reverted), {"metadata", "uid"}, metadata["uid"]));
  return change;
}

Change plan_recreation(Value before) {
  Arena arena;
  return {.action = Change::Action::create,
          .expected = Outcome::Action::created,
          .body = to_json(without_bookkeeping(arena, before))};
}

std::string ownership_patch(Value before, Value live, std::string_view manager) {
  const std::span<const Value> old = before["metadata"]["managedFields"].items();
  const std::span<const Value> current = live["metadata"]["managedFields"].items();
  const auto is_for_subresource = [](Value entry) { return entry["subresource"].exists(); };
  std::vector<Value> entries;
  std::ranges::remove_copy_if(old, std::back_inserter(entries), is_for_subresource);
  if (entries.empty()) return "";
  for (const Value entry : current) {
    const bool is_ours =
        is_one_of(entry["manager"].text(), {manager, kServerSideManager, kLastAppliedKeeper});
    const bool is_new = std::ranges::none_of(old, [&](Value one) { return is_same_writer(one, entry); });
    if (is_for_subresource(entry) || (is_new && !is_ours)) entries.push_back(entry);
  }
  const auto is_same = [](Value one, Value other) {
    return is_same_writer(one, other) && one["fieldsV1"] == other["fieldsV1"];
  };
  if (std::ranges::is_permutation(entries, current, is_same)) return "";
  Arena arena;
  const Value metadata = MapBuilder()
                             .add("resourceVersion", live["metadata"]["resourceVersion"])
                             .add("managedFields", Value::of_list(arena, entries))
                             .build(arena);
  return to_json(MapBuilder().add("metadata", metadata).build(arena));
}

}  // namespace kfast
