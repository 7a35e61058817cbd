#include "merge/keyed_list.h"

#include "value/json_writer.h"

namespace kfast {
namespace {

std::string key_text(Value key) { return key.is_string() ? std::string(key.text()) : to_json(key); }

}  // namespace

Property property_of(const Schema* map, std::string_view key) {
  if (map == nullptr) return {key};
  const Property* property = map->properties.find(key);
  return property == nullptr ? Property{key, map->other_values} : *property;
}

KeyedList::KeyedList(std::span<const Value> items, const Property& list, bool tells_twins_apart)
    : items_(items) {
  keys_.reserve(items.size());
  std::map<std::string, int> turns;
  for (const Value item : items) {
    std::string& key = keys_.emplace_back(key_text(list.merge_key.empty() ? item : item[list.merge_key]));
    if (tells_twins_apart) {
      for (const Value name : list.definition["x-kubernetes-list-map-keys"].items()) {
        const Value part = item[name.text()];
        const bool is_given = part.is_set() && part != Value::of_string("");
        key += '\0' +
               key_text(is_given ? part : property_of(list.schema->items, name.text()).definition["default"]);
      }
      const int turn = turns[key]++;
      key += '\0' + std::to_string(turn);
    }
    first_with_key_.emplace(key, keys_.size() - 1);
  }
}

std::optional<std::size_t> KeyedList::index_of(const std::string& key) const {
  const auto found = first_with_key_.find(key);
  return found == first_with_key_.end() ? std::nullopt : std::optional(found->second);
}

Value KeyedList::find(const std::string& key) const {
  const auto index = index_of(key);
  return index ? items_[*index] : Value();
}

std::vector<Value> interleave(const std::vector<PlacedItem>& ours, const std::vector<PlacedItem>& others) {
  std::vector<Value> items;
  auto other = others.begin();
  for (const PlacedItem& our : ours) {
    for (; other != others.end() && our.live_index && other->live_index < our.live_index; ++other)
      items.push_back(other->value);
    items.push_back(our.value);
  }
  for (; other != others.end(); ++other) items.push_back(other->value);
  return items;
}

}  // namespace kfast
