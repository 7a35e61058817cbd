#include "manifest/object.h"
#include "merge/keyed_list.h"
#include "merge/strategic_patch.h"

namespace kfast {
namespace {

bool overwrites(Value patch, Value original, Value live, const Property& property, std::string& path);

bool overwrites_an_item(Value patch, Value original, Value live, const Property& list, std::string& path) {
  if (list.merge_key.empty()) return false;
  const KeyedList changes(patch.items(), list);
  const KeyedList originals(original.items(), list);
  const KeyedList currents(live.items(), list);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Value change = changes.item(i)[kDirective].exists() ? Value::null() : changes.item(i);
    std::string inner = fmt::format("{}[{}]", path, changes.key(i));
    if (overwrites(change, originals.find(changes.key(i)), currents.find(changes.key(i)),
                   {.schema = list.schema->items}, inner)) {
      path = inner;
      return true;
    }
  }
  return false;
}

bool overwrites(Value patch, Value original, Value live, const Property& property, std::string& path) {
  if (original == live) return false;
  if (patch.is_list() && live.is_list() && property.merges)
    return overwrites_an_item(patch, original, live, property, path);
  if (!patch.is_map() || !live.is_map() || property.replaces)
    return patch != (live.exists() ? live : Value::null());
  for (const auto& [key, change] : patch.members()) {
    std::string inner = path;
    append_key(inner, key.text());
    if (overwrites(change, original[key.text()], live[key.text()], property_of(property.schema, key.text()),
                   inner)) {
      path = inner;
      return true;
    }
  }
  return false;
}

}  // namespace

std::string find_overwritten_field(Value patch, Value original, Value live, const Schema* schema) {
  std::string path;
  return overwrites(patch, original, live, {.schema = schema}, path) ? path : "";
}

}  // namespace kfast
