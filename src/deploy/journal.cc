#include "deploy/journal.h"

#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {

void Journal::note_planned(const Target& target, Value live, bool was_autoscaled) {
  // A Job that is put back would run again.
  if (target.is_hook && (!live.exists() || target.runs_to_an_end() || target.is_also_member)) return;
  const Resource* served = session_.known.resources.served_version_of(*target.resource);
  entries_[target.index] = {.target = &target,
                            .before = live,
                            .is_from_plan = live.exists(),
                            .read_as = served == target.resource ? nullptr : served,
                            .was_autoscaled = was_autoscaled};
}

void Journal::note_hook_run(const Target& hook) {
  if (const auto found = entries_.find(hook.index); found != entries_.end()) found->second.has_run = true;
}

void Journal::note(const Target& member, Value object, Outcome::Action action) {
  Entry& entry = entries_.try_emplace(member.index, Entry{&member}).first->second;
  if (action == Outcome::Action::created) entry.created_uid = object["metadata"]["uid"].text();
  if (action == Outcome::Action::unchanged) {
    if (!entry.before.exists()) entry.before = deep_copy(arena_, object);
  } else if (entry.before.exists()) {
    entry.written = to_json(object);
  }
}

// After a create whose answer was lost, the first state that the run sees is its own.
bool Journal::was_created(const Entry& entry) const {
  const Outcomes& outcomes = session_.outcomes;
  if (entry.is_from_plan) return false;
  return outcomes.is(entry.target, Outcome::Action::created) ||
         (!entry.before.exists() && outcomes.was_unanswered(*entry.target));
}

std::vector<const Journal::Entry*> Journal::changed() const {
  std::vector<const Entry*> changed;
  for (const auto& [index, entry] : entries_) {
    if (entry.before.exists() && !was_created(entry) &&
        (entry.has_run || session_.log.written_at(entry.target) ||
         session_.outcomes.was_unanswered(*entry.target)))
      changed.push_back(&entry);
  }
  return changed;
}

std::vector<const Journal::Entry*> Journal::created() const {
  std::vector<const Entry*> created;
  for (const auto& [index, entry] : entries_) {
    if (was_created(entry)) created.push_back(&entry);
  }
  return created;
}

Targets Journal::staying() const {
  Targets staying;
  for (const auto& [index, entry] : entries_) {
    if (entry.before.exists() && !was_created(entry)) staying.push_back(entry.target);
  }
  return staying;
}

}  // namespace kfast
