#pragma once

#include <map>
#include <span>

#include "plan/guard.h"
#include "run/session.h"

namespace kfast {

/// Finds out for the delete guard what a delete would take along.
class Surveyor {
 public:
  explicit Surveyor(Session& session) : session_(session), is_free_(session.scheduler) {}

  /// What the run has seen of an object that it needs. Its owners count even if its kind cannot be listed.
  void note(const Target& target, Value live);
  /// For a parent of an ApplySet. The targets of the input are needed anyway.
  void add_needed(const Target& target) { other_needed_.push_back(&target); }
  [[nodiscard]] bool is_needed(const ObjectSummary& object);

  /// The guard's rulings. It sends no request if the run's own knowledge spares all of the objects.
  Task<std::vector<Ruling>> rule_on(std::span<const ObjectSummary> objects, GuardRules rules);

 private:
  /// The namespaced kinds of one namespace or of all, or the cluster-scoped kinds.
  struct Scope {
    bool is_namespaced = true;
    std::string namespace_name;

    auto operator<=>(const Scope&) const = default;
  };

  struct Survey {
    Inventory inventory;
    Clock::time_point made_at;
  };

  void index_needed();
  [[nodiscard]] Inventory with_needed(Inventory inventory);
  Task<Inventory> survey(std::span<const ObjectSummary> objects);
  Task<> list_scope(const Scope& scope, bool is_essential);
  Task<> list_into(Inventory& inventory, Collection collection, bool is_essential);

  Session& session_;
  std::map<const Target*, ObjectSummary> seen_;
  Targets other_needed_;
  std::map<std::string, const Target*> needed_;  // By identity and by UID.
  std::map<Scope, Survey> surveys_;
  bool is_surveying_ = false;
  Condition is_free_;
  bool has_told_of_gaps_ = false;
};

}  // namespace kfast
