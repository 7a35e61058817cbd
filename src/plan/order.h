#pragma once

#include <cstdint>
#include <string_view>

#include "admission/settings.h"

// The order in which apply writes kinds.
namespace kfast {

enum class Rank : std::uint8_t { definition, policy, configuration, early_custom, other, gatekeeper };

Rank rank_of(std::string_view group, std::string_view kind);

/// Follows an input from object to object. It falls into stretches, each of which ends with its gatekeepers:
/// the objects that judge later writes. Within a stretch, the rank decides.
class Stretches {
 public:
  /// The stretch of the next object.
  std::size_t next(Rank rank) {
    if (follows_gatekeeper_ && rank != Rank::gatekeeper) ++stretch_;
    follows_gatekeeper_ = rank == Rank::gatekeeper;
    return stretch_;
  }

 private:
  std::size_t stretch_ = 0;
  bool follows_gatekeeper_ = false;
};

/// As far as it can be told without the rest of the input.
inline admission::Stage stage_of(std::size_t stretch, Rank rank) {
  constexpr auto kRanks = static_cast<std::size_t>(Rank::gatekeeper) + 1;
  return 1 + stretch * kRanks + static_cast<std::size_t>(rank);
}

}  // namespace kfast
