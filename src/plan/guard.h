#pragma once

#include <span>

#include "plan/inventory.h"

// Every delete that the user did not name passes here.
namespace kfast {

struct GuardRules {
  enum class Purpose : std::uint8_t { prune, replace, delete_set };

  Purpose purpose = Purpose::prune;
  bool allows_data_loss = false;
  bool orphans_dependents = false;
  /// As in a deploy. A prune then looks out for data too, as a replacement always does, and every claim
  /// counts, bound or not. `allows_data_loss` lifts that, and nothing else.
  bool spares_data = false;
  std::string_view set_id;  ///< What this set's hooks have left behind is no loss.
};

struct Ruling {
  enum class Objection : std::uint8_t {
    none,
    not_applied,
    needed,  ///< It would take along an object that the run needs.
    marked_to_keep,
    data_loss,
    unknown_contents,  ///< What would go with it could not be listed.
  };

  Objection objection = Objection::none;
  std::string reason;  ///< A sentence about the object as "it".
  /// For a replacement: the targets that the server deletes with it, and that must be created again.
  Targets taken_along;
  /// For a prune that only `allows_data_loss` lets pass: the reason that it would have been given.
  std::string lost_data;

  [[nodiscard]] bool allows() const { return objection == Objection::none; }
};

/// The objects, and then what would go with them: a Namespace's contents, a CRD's resources, what is tied to
/// one, and what it owns.
std::vector<const ObjectSummary*> all_that_goes(std::span<const ObjectSummary> objects,
                                                const Inventory& inventory, const GuardRules& rules);

/// A pure function that gives a ruling for each of the objects, which would be deleted together. It looks at
/// all that would go with one.
std::vector<Ruling> guard_deletes(std::span<const ObjectSummary> objects, const Inventory& inventory,
                                  const GuardRules& rules);

}  // namespace kfast
