#pragma once

#include "plan/annotations.h"
#include "plan/guard.h"
#include "plan/planner.h"

// What becomes of a hook's object.
namespace kfast {

/// The manifest's `generateName` with a suffix, cut as the server cuts it.
std::string generated_name(Value manifest, std::string_view suffix);

inline bool has_generated_name(const Target& hook) { return hook.object->name().empty(); }

/// For a target of a schedule, whose annotations are known to be sound.
inline OrderMarks marks_of(const Target& target) {
  return order_marks_of(target.manifest).value_or(OrderMarks());
}

/// Whatever its policy says, a Namespace or CRD stays, and so does an object that is a member too.
bool may_be_deleted_as_hook(const Target& hook);

/// For a hook with a generated name, whose objects would otherwise pile up.
bool deletes_earlier_runs(const Target& hook);

/// What a run of a hook does about an object that has its name.
enum class HookStart : std::uint8_t {
  apply,     ///< Create it, or update it in place.
  recreate,  ///< If the guard allows.
  leave,     ///< It is a member of the set, and updated as one.
};

HookStart start_of_hook(const Target& hook, Value live, const PlanSettings& settings);

/// The hook's object, for the guard.
ObjectSummary summary_of_hook(const Target& hook, Value live, std::string_view manager);

/// For a hook whose old object the guard spares. It is an error for one that cannot run again in place.
Finding spared_hook(const Target& hook, const Ruling& ruling);

}  // namespace kfast
