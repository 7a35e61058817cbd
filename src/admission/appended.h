#pragma once

#include <algorithm>
#include <vector>

#include "value/edit.h"

namespace kfast::admission {

/// `map` with one more item in its list at `key`.
inline Value with_appended(Arena& arena, Value map, std::string_view key, Value item) {
  const Value list = map[key];
  std::vector<Value> items(list.size() + 1, item);
  std::ranges::copy(list.items(), items.begin());
  return with(arena, map, key, Value::of_list(arena, items).at_offset(list.offset()));
}

}  // namespace kfast::admission
