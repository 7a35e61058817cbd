#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "kfast/finding.h"

// What `kfast plan` tells a reviewer. Nothing here holds a Secret's value.
namespace kfast::review {

struct FieldChange {
  std::string path;  ///< Such as `spec.containers[name=app].image`.
  /// As JSON; empty where there is no value.
  std::string before;
  std::string after;
  /// Someone changed the live value since the last apply, and this undoes that.
  bool is_drift = false;
};

struct Effect {
  /// The riskiest first.
  enum class Kind : std::uint8_t { data_loss, downtime, exposure, rights, replicas, stale_config, restart };

  Kind kind;
  std::string why;
};

constexpr std::array<std::string_view, 7> kEffectWords = {"data-loss", "downtime",     "exposure", "rights",
                                                          "replicas",  "stale-config", "restart"};

/// The riskiest first.
enum class Action : std::uint8_t { refused, replace, remove, update, create, keep, unchanged };

constexpr std::array<std::string_view, 7> kActionWords = {"refused", "replace", "delete",   "update",
                                                          "create",  "keep",    "unchanged"};

inline std::string_view word_for(Effect::Kind kind) { return kEffectWords[static_cast<std::size_t>(kind)]; }
inline std::string_view word_for(Action action) { return kActionWords[static_cast<std::size_t>(action)]; }

struct PlannedObject {
  std::string api_version;
  std::string kind;
  std::string namespace_name;
  std::string name;
  Location location;    ///< Empty for an object that only the cluster has.
  std::string overlay;  ///< In a repository: the kustomization or folder that it comes from.
  Action action = Action::unchanged;
  std::string reason;  ///< Why it is refused, replaced or kept.
  std::vector<FieldChange> changes;
  std::vector<Effect> effects;
  bool is_hook = false;
  bool is_written = false;  ///< Also if the write only brings the server's bookkeeping up to date.

  [[nodiscard]] bool has(Effect::Kind effect) const {
    return std::ranges::count(effects, effect, &Effect::kind) > 0;
  }
  [[nodiscard]] bool is_a_change() const { return action < Action::keep; }
};

constexpr std::string_view kRollbackPhase = "rollback";

/// What a deploy writes together.
struct PlannedStep {
  std::string_view phase;
  std::int64_t wave = 0;
  std::vector<std::size_t> objects;  ///< Their indices in the review.
};

struct Review {
  /// In the order of the input; what has left it comes last.
  std::vector<PlannedObject> objects;
  std::vector<PlannedStep> steps;  ///< Only for a set.
  std::vector<Finding> findings;
  /// False if a part of the input or of the cluster could not be read.
  bool is_complete = true;

  /// Without the hooks that do nothing.
  [[nodiscard]] std::size_t count(Action action) const {
    return std::ranges::count_if(objects, [&](const PlannedObject& one) {
      return one.action == action && (!one.is_hook || action != Action::unchanged);
    });
  }
};

/// `Deployment/web in shop`, and its overlay if it has one.
std::string title_of(const PlannedObject& object);

/// `pre-upgrade`, `apply` or `apply, wave 2`.
std::string title_of_step(std::string_view phase, std::int64_t wave);

/// For `--fail-on`.
Result<> check_effect_words(const std::vector<std::string>& words);
std::optional<Finding> find_forbidden_effects(const Review& review, const std::vector<std::string>& words);

}  // namespace kfast::review
