#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>

#include "run/prune_changes.h"

namespace kfast {

/// Finds out for the delete guard what a delete would take along.
class Surveyor {
 public:
  explicit Surveyor(Session& session) : session_(session), is_free_(session.scheduler) {}

  /// What the run has seen of an object that it needs. Its owners count even if its kind cannot be listed.
  void note(const Target& target, Value live);
  /// For a parent of an ApplySet. The targets of the input are needed anyway.
  void add_needed(const Target& target) { other_needed_.push_back(&target); }
  /// From now on the run needs only these.
  void need_only(Targets targets);
  /// Drops what it has listed and allowed, as after a preview.
  void forget_surveys();
  [[nodiscard]] bool is_needed(const ObjectSummary& object);

  /// Where the input has an object that its selector leaves out; null if it has none such.
  [[nodiscard]] const Target* unselected(const Collection& collection, std::string_view name);

  /// The guard's rulings. It sends no request if the run's own knowledge spares all of the objects.
  Task<std::vector<Ruling>> rule_on(std::span<const ObjectSummary> objects, GuardRules rules);
  /// The same, into each candidate's `ruling`.
  Task<> rule_on_candidates(std::span<PruneCandidate> candidates, GuardRules rules);

 private:
  struct Scope {
    enum class Kinds : std::uint8_t { namespaced, cluster_scoped, volumes };

    Kinds kinds = Kinds::namespaced;
    std::string namespace_name;  ///< Empty for all.

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison with 0.
    auto operator<=>(const Scope&) const = default;
  };

  struct Survey {
    Inventory inventory;
    Clock::time_point made_at;
  };

  void index_needed();
  void index_unselected();
  [[nodiscard]] Inventory with_needed(Inventory inventory, const GuardRules& rules);
  void mark_going_and_unselected(Inventory& inventory, std::span<const ObjectSummary> objects,
                                 const GuardRules& rules);
  [[nodiscard]] static std::set<Scope> scopes_for(std::span<const ObjectSummary* const> objects);
  Task<Inventory> survey(std::span<const ObjectSummary> objects, GuardRules rules);
  Task<Inventory> list_scopes(const std::set<Scope>& scopes, bool is_essential);
  Task<> list_scope(const Scope& scope, bool is_essential);
  Task<> list_into(Inventory& inventory, Collection collection, bool is_essential);

  Session& session_;
  std::map<const Target*, ObjectSummary> seen_;
  std::map<const Target*, std::vector<std::string>> dropped_owners_;  // Those that a preview has not removed.
  Targets other_needed_;
  bool needs_input_ = true;
  std::deque<Target> unselected_targets_;
  std::map<std::string, const Target*> unselected_;  // By identity.
  std::set<std::string> allowed_uids_;
  std::map<std::string, const Target*> needed_;  // By identity and by UID.
  std::map<Scope, Survey> surveys_;
  bool is_surveying_ = false;
  Condition is_free_;
  bool has_told_of_gaps_ = false;
};

}  // namespace kfast
