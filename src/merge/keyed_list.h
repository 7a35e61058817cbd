#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schema/schema.h"

// What making and applying a strategic merge patch share.
namespace kfast {

constexpr std::string_view kDirective = "$patch";
constexpr std::string_view kRetainKeys = "$retainKeys";
constexpr std::string_view kSetOrderPrefix = "$setElementOrder/";
constexpr std::string_view kDeleteScalarsPrefix = "$deleteFromPrimitiveList/";

/// How the value under `key` is patched. Where the schema says nothing, maps merge and lists go whole.
Property property_of(const Schema* map, std::string_view key);

/// The items of a merged list, found by their merge key; or by themselves, in a list of scalars.
class KeyedList {
 public:
  /// With `tells_twins_apart`, items that share a merge key count as different: by the list's other
  /// keys, such as a port's protocol, and else by their turn.
  KeyedList(std::span<const Value> items, const Property& list, bool tells_twins_apart = false);

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] Value item(std::size_t index) const { return items_[index]; }
  [[nodiscard]] const std::string& key(std::size_t index) const { return keys_[index]; }
  /// That of the first item with the key.
  [[nodiscard]] std::optional<std::size_t> index_of(const std::string& key) const;
  /// Absent if there is none.
  [[nodiscard]] Value find(const std::string& key) const;
  [[nodiscard]] bool is_repeat(std::size_t index) const { return index_of(keys_[index]) != index; }

 private:
  std::span<const Value> items_;
  std::vector<std::string> keys_;
  std::map<std::string_view, std::size_t> first_with_key_;
};

/// An item on its way into a list, with its index in the live one if it was there.
struct PlacedItem {
  Value value;
  std::optional<std::size_t> live_index;
};

/// Ours in their order. As on the server, an item of others goes ahead of one of ours if it stood before it.
std::vector<Value> interleave(const std::vector<PlacedItem>& ours, const std::vector<PlacedItem>& others);

}  // namespace kfast
