#pragma once

#include "plan/guard.h"
#include "plan/planner.h"
#include "run/session.h"
#include "verbs/plan.h"
#include "verbs/revisions.h"

namespace kfast {

using PlannedObjects = std::vector<review::PlannedObject>;

// Each adds an object for each target of the session, and then those that have left the input.
Result<> plan_against_cluster(Session& session, const ReviewOptions& options, PlannedObjects& objects);
Result<> plan_against_revision(Session& session, const ReviewOptions& options, std::span<const Value> crds,
                               Revisions::Pair& pair, PlannedObjects& objects);

/// Also makes the session leave out the ignored rules.
Result<PlanSettings> review_settings(Session& session, const ReviewOptions& options);

/// Those of a set's prune.
GuardRules release_guard_rules(const ReviewOptions& options);

/// For an object that has left the input. `existing` is as much of it as is known.
review::PlannedObject planned_removal(const Target& target, Value existing, const Ruling& ruling);

/// The kinds and names of the input's objects that have no address. They have not left it.
using Unplaced = std::set<std::pair<std::string_view, std::string_view>>;
Unplaced unplaced_objects(const Session& session);

/// Fails if what is missing from these manifests may only have been left unread.
Result<> check_is_whole(const Manifests& manifests);

}  // namespace kfast
