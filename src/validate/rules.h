#pragma once

#include <string_view>

#include "validate/checks.h"
#include "validate/release.h"

namespace kfast {
struct Schema;
}

// The server's own rules for built-in kinds: what stands in no schema.
//
// Each folder beside this file is a family of kinds with a table of KindRules, which rules.cc lists.
// A rule is a line or two on a Field. It runs only on an object whose types are right, and sees the
// object as written, so it must allow for the server's defaults itself (`text_or`, `integer(1)`).
// When in doubt it stays silent: a false rejection is worse than a miss.
namespace kfast::rules {

struct Subject {
  Field object;
  std::string_view api_version;
  int minor = 0;  ///< The x of Kubernetes 1.x.
  /// On an update, the live object, of which `object` is the patched copy. Else absent.
  Value old;
  const Schema* schema = nullptr;
  const Release* release = nullptr;  ///< Ask it through features.h.
};

struct KindRules {
  std::string_view group;
  std::string_view kind;
  TextRule name_rule;
  /// Runs for every object. It answers for required fields too: the schemas overstate them.
  void (*check)(const Subject&) = nullptr;
  /// Runs after `check` if there is a live object.
  void (*check_update)(const Subject&) = nullptr;
  /// The gates that count as on for an update, since the live object makes use of them.
  GateSet (*gates_in_use)(Value live) = nullptr;
};

/// Null for a kind that has none.
const KindRules* find_rules(std::string_view group, std::string_view kind);

}  // namespace kfast::rules
