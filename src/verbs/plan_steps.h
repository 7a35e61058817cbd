#pragma once

#include "plan/schedule.h"
#include "run/session.h"
#include "verbs/plan.h"
#include "verbs/revisions.h"

// What the plans against a cluster and against a revision share, and a deploy with them.
namespace kfast {

// Each adds an object for each target of the session, and then those that have left the input.
Result<> plan_against_cluster(Session& session, const ReviewOptions& options, review::Review& review);
Result<> plan_against_revision(Session& session, const ReviewOptions& options, Revisions& revisions,
                               Revisions::Pair& pair, review::Review& review);

/// Also makes the session leave out the ignored rules. The result refers to `options`.
Result<PlanSettings> review_settings(Session& session, const DeployOptions& options,
                                     const std::vector<std::string>& ignored_rules);

/// Reads and resolves all of the input, and learns what it is judged by. Fails if it is empty.
Result<> open_for_review(Session& session, const Input& input, const std::vector<std::string>& feature_gates);

/// For a set, that of a deploy; a target whose annotations cannot be followed fails. Else one step for all.
Schedule schedule_input(Session& session, bool has_set, bool is_installed);
/// Adds the steps, and says of the other hooks that they do not run.
void describe_schedule(const Schedule& schedule, review::Review& review);

/// `others` are objects that exist and stay.
void mark_autoscaled(Session& session, std::span<const Value> others);

/// For an object that has left the input. `existing` is as much of it as is known.
review::PlannedObject planned_removal(const Target& target, Value existing, const Ruling& ruling);

/// The kinds and names of the input's objects that have no address. They have not left it.
using Unplaced = std::set<std::pair<std::string_view, std::string_view>>;
Unplaced unplaced_objects(const Session& session);

/// Fails if what is missing from these manifests may only have been left unread.
Result<> check_is_whole(const Manifests& manifests);

}  // namespace kfast
