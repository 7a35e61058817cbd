#include "deploy/journal.h"

#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {

void Journal::note_planned(const Target& member, Value live) {
  entries_[member.index] = {&member, live, live.exists()};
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
        (session_.log.written_at(entry.target) || session_.outcomes.was_unanswered(*entry.target)))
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
