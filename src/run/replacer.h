#pragma once

#include "plan/planner.h"
#include "run/requests.h"
#include "run/sink.h"
#include "run/surveyor.h"

namespace kfast {

/// Deletes an object that cannot be patched, and creates it anew.
class Replacer {
 public:
  struct Options {
    WriteOptions write;
    Deletion deletion;
    std::chrono::milliseconds timeout{0};  ///< For the old object to go.
    bool allows_data_loss = false;
    bool spares_data = false;  ///< As in `GuardRules`.
  };

  struct Hooks {
    /// Gets each other object that went along and was created again.
    std::function<void(const Target&, Value, Outcome::Action)> on_created;
    /// In place of the settings' choice and the manifest: gives the create, or a change with no action for a
    /// target that must not be replaced. May be empty.
    std::function<Change(const Target&)> creation_of;
  };

  Replacer(Session& session, Surveyor& surveyor, const PlanSettings& settings, Options options, Hooks hooks)
      : session_(session),
        surveyor_(surveyor),
        settings_(settings),
        options_(options),
        hooks_(std::move(hooks)) {}

  [[nodiscard]] bool may_replace(const Target& target) const;

  /// For a preview: a note that the object would be replaced, or the error with which the guard refuses.
  Task<Finding> review(const Target& target);

  /// `refusal` is that of the update. Without a receipt the target has failed, or the run is over, or someone
  /// else has made the object anew and the change must be planned again.
  Task<std::optional<Receipt>> replace(const Target& target, const Refusal& refusal, Attempts& attempts);

 private:
  Task<Ruling> ask_guard(const Target& target, Value old);
  Task<Answer<JsonDocument>> send(const Target& target, const Change& change, bool is_dry_run);
  Task<bool> wait_until_gone(const Target& target, std::string_view uid);
  Task<Answer<JsonDocument>> create_for_sure(const Target& target, const Change& change);
  Task<Answer<JsonDocument>> try_create(const Target& target, const Change& change, Tries& tries,
                                        bool& is_in_doubt);
  Task<> restore(const Target& target, Value old, const Refusal& refusal);
  Task<> create_again(const Target& replaced, const Targets& taken_along);
  [[nodiscard]] Change creation_of(const Target& target) const;
  [[nodiscard]] std::string_view agent() const { return settings_.may_replace ? "--force" : "kfast"; }
  [[nodiscard]] Finding refusal_of_guard(const Target& target, const Ruling& ruling,
                                         std::string_view why_needed) const;

  Session& session_;
  Surveyor& surveyor_;
  const PlanSettings& settings_;
  Options options_;
  Hooks hooks_;
};

}  // namespace kfast
