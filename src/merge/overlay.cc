#include "merge/overlay.h"

#include <algorithm>

#include "value/edit.h"

namespace kfast {
namespace {

Value items_laid_over(Arena& arena, Value live, Value manifest, const Schema& list) {
  std::vector<Value> items(live.items().begin(), live.items().end());
  for (const Value item : manifest.items()) {
    // A key that the manifest leaves out has a default, which the live item shows.
    const auto same = std::ranges::find_if(items, [&](Value other) {
      return std::ranges::all_of(list.list_keys, [&](Value key) {
        return !item[key.text()].exists() || item[key.text()] == other[key.text()];
      });
    });
    if (same == items.end()) {
      items.push_back(item);
    } else {
      *same = laid_over(arena, *same, item, list.items);
    }
  }
  return Value::of_list(arena, items);
}

}  // namespace

Value laid_over(Arena& arena, Value live, Value manifest, const Schema* schema) {
  if (live.is_list() && manifest.is_list() && schema != nullptr && schema->list_type == Schema::ListType::map)
    return items_laid_over(arena, live, manifest, *schema);
  if (!live.is_map() || !manifest.is_map()) return manifest;
  MapBuilder both;
  for (const auto& [key, value] : manifest.members())
    both.add(key, laid_over(arena, live[key.text()], value,
                            schema == nullptr ? nullptr : schema->child(key.text())));
  for (const auto& [key, value] : live.members()) {
    if (!manifest[key.text()].exists()) both.add(key, value);
  }
  return both.build(arena);
}

}  // namespace kfast
