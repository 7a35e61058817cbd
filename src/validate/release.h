#pragma once

#include <bitset>
#include <span>
#include <string>

#include "base/result.h"
#include "schema/release.h"

namespace kfast {

/// One bit for each row of kGates.
using GateSet = std::bitset<128>;

/// What `--feature-gates` says.
struct StatedGates {
  GateSet named;
  GateSet on;

  /// Each is `Name=true` or `Name=false`; `AllAlpha` and `AllBeta` may be false, which stands for the
  /// defaults. Gates that no rule reads pass, unless they are one slip away from one that is read.
  static Result<StatedGates> parse(std::span<const std::string> settings);

  bool covers_the_rest = false;  ///< The gates that are not named have their defaults.
};

/// The server whose rules apply: its version and its feature gates.
struct Release {
  /// Offline the gates have their defaults. A cluster does not tell its own.
  enum class Gates : std::uint8_t { defaults, unknown };

  Release() : Release(kDefaultMinor) {}
  explicit Release(int minor_version, const StatedGates& stated = {}, Gates others = Gates::defaults);

  int minor;  ///< The x of Kubernetes 1.x.
  GateSet on;
  GateSet switchable;  ///< Off, but this version can have them on.
  /// No schemas of the server itself tell whether a newer one emulates it.
  bool may_be_emulated = false;
  GateSet in_doubt;  ///< Those of `switchable` that may be on for all we know.
};

/// "the feature gate A", or "the feature gates A and B".
std::string name_gates(const GateSet& gates);

}  // namespace kfast
