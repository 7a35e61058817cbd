#pragma once

#include <optional>
#include <vector>

#include "cel/datum.h"

// Lists and maps, alike whether an expression built them or they are parts of a manifest.
namespace kfast::cel {

/// Needs an index within the list.
Datum item_at(Workspace& workspace, const Datum& list, std::size_t index);
std::vector<Datum> items_of(Workspace& workspace, const Datum& list);

/// Needs an index within the map, which must not be an object.
std::pair<Datum, Datum> entry_at(Workspace& workspace, const Datum& map, std::size_t index);

/// True for a part of a manifest with named properties, which only `dyn` lets a rule treat as a map.
inline bool is_object(const Datum& datum) { return datum.layout() && datum.layout()->kind == Kind::object; }

/// The item or value that `key` names in a list or map; nothing if there is none.
std::optional<Datum> look_up(Workspace& workspace, const Datum& container, const Datum& key);

/// Whether an item equals `wanted`.
Datum list_contains(Workspace& workspace, const Datum& list, const Datum& wanted);

/// `left + right`: a union if `left` is a set, and a merge by key if it is a keyed list.
Datum concatenate(Workspace& workspace, const Datum& left, const Datum& right);

/// The items of a list in the order of their keys, one for each.
Datum sorted_by(Workspace& workspace, const Datum& list, std::span<const Datum> keys);

/// Whether two items of a set or keyed list stand for the same entry.
Datum same_entry(Workspace& workspace, const Type& list, const Datum& left, const Datum& right);

/// Collects the entries of a new map.
class Entries {
 public:
  explicit Entries(Workspace& workspace) : workspace_(workspace) {}

  /// False if the key was there before, in which case its value is replaced.
  bool put(const Datum& key, const Datum& value);
  [[nodiscard]] Datum build() const { return workspace_.map(entries_); }

 private:
  Workspace& workspace_;
  std::vector<Datum> entries_;
};

}  // namespace kfast::cel
