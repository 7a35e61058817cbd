#pragma once

#include <string>
#include <unordered_map>

#include "schema/schema.h"

namespace kfast::custom {

/// The keys of an item in a list of type map, as text that equal keys share.
std::string identity_of(Value item, std::span<const Value> keys);

/// What stood at one place before an update. The server does not hold a value that stays as it was to
/// a schema that has grown stricter since, which it calls ratcheting.
struct Earlier {
  Value value;  ///< Absent on a create, and where old and new cannot be paired.
  const Schema* schema = nullptr;

  [[nodiscard]] Earlier member(std::string_view key) const {
    return value.is_map() ? Earlier{value[key], schema == nullptr ? nullptr : schema->child(key)} : Earlier();
  }
  /// Equal, but for the order in lists of type map.
  [[nodiscard]] bool is_kept_by(Value current) const;
};

/// Pairs the items of a list with the earlier ones. Only those of a list of type map can be.
class EarlierList {
 public:
  explicit EarlierList(const Earlier& list);

  [[nodiscard]] Earlier of(Value item) const;

 private:
  const Schema* schema_;
  std::unordered_map<std::string, Value> by_identity_;
};

}  // namespace kfast::custom
