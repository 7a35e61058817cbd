#include "ready/custom.h"

#include <fmt/core.h>

#include <algorithm>

#include "ready/signs.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

const Schema* status_schema(const Subject& subject) {
  return subject.schema == nullptr ? nullptr : subject.schema->child("status");
}

bool promises(const Subject& subject, std::string_view field) {
  const Schema* status = status_schema(subject);
  return status != nullptr && status->properties.find(field) != nullptr;
}

// Without a generation in it, a status that has not moved since this run's change may be about the old spec.
bool may_be_earlier(const Subject& subject, Value status) {
  const auto names_generation = [](Value holder) { return observed_generation(holder).has_value(); };
  return subject.baseline.earlier_status != 0 && !names_generation(status) &&
         std::ranges::none_of(status["conditions"].items(), names_generation) &&
         hash_of(status) == subject.baseline.earlier_status;
}

// For a status that says nothing either way.
Verdict judge_by_schema(const Subject& subject, Value status) {
  const Schema* schema = status_schema(subject);
  const Value initial = schema == nullptr ? Value() : schema->default_value;
  // The server would have put the default in place of a missing status, so a controller emptied this one.
  if (status.is_map() && status.size() == 0 && initial.size() > 0) return {};
  if (status.size() == 0 || status == initial) {
    for (const std::string_view field :
         {"conditions", "observedGeneration", "phase", "state", "ready", "readyReplicas"}) {
      if (promises(subject, field)) return {State::silent, "no controller has written its status"};
    }
  } else if (promises(subject, "conditions") && status["conditions"].size() == 0) {
    return {State::silent, "its controller has written no conditions"};
  }
  const bool may_get_more = subject.resource->has_status || status.size() > 0;
  if (subject.baseline.was_written && may_get_more)
    return {State::likely_ready, "its status may be incomplete"};
  return {};
}

Verdict judge_by_conventions(const Subject& subject, Value live) {
  const Value status = live["status"];
  // No generation is 0, and a controller that never fills in the field leaves it so for good.
  const bool is_unnumbered = observed_generation(status) == 0 && generation_of(live) > 0;
  if (is_outdated(status, live) && !is_unnumbered) return unobserved();
  const bool is_doubtful = may_be_earlier(subject, status);
  const Value stalled = find_condition(status, "Stalled");
  if (is_true(stalled) && !is_outdated(stalled, live))
    return {is_doubtful ? State::waiting : State::failed, explained("it is stalled", stalled)};

  Signs signs = read_conditions(status, live);
  read_gateway_api(live, signs);
  read_states(status, signs);
  read_replica_counts(live, signs);
  // A count of 0 is usually left out.
  const std::int64_t replicas = status["replicas"].integer();
  if (!signs.is_affirmed && replicas > 0 && promises(subject, "readyReplicas") &&
      !status["readyReplicas"].is_set())
    signs.object(fmt::format("0 of {} replicas are ready", replicas));

  if (!signs.objection.empty()) return waiting(std::move(signs.objection));
  if (is_unnumbered) return {State::silent, "its controller has not said which generation it has seen"};
  if (!signs.is_affirmed && status["readyReplicas"].integer() == 0) return judge_by_schema(subject, status);
  return is_doubtful ? Verdict{State::likely_ready, "its status may be from before this run"} : Verdict();
}

}  // namespace

Verdict judge_custom(const Subject& subject, Value live) {
  Verdict verdict = judge_by_conventions(subject, live);
  if (verdict.state != State::waiting && verdict.state != State::silent) return verdict;
  for (const std::string_view key : {"suspend", "suspended", "paused"}) {
    if (subject.manifest["spec"][key].is_true() && live["spec"][key].is_true())
      return ready_with_warning(fmt::format("its manifest sets spec.{}, so it is not waited for", key));
  }
  return verdict;
}

}  // namespace kfast::ready
