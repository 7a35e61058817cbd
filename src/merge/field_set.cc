#include "merge/field_set.h"

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "value/edit.h"

namespace kfast {

Value united_fields(Arena& arena, Value a, Value b) {
  if (!a.exists() || !b.exists() || a == b) return a.exists() ? a : b;
  if (a.size() == 0 || b.size() == 0) return with(arena, a.size() == 0 ? b : a, ".", Value::empty_map());
  MapBuilder both;
  for (const auto& [key, fields] : a.members()) both.add(key, united_fields(arena, fields, b[key.text()]));
  for (const auto& [key, fields] : b.members()) {
    if (!a[key.text()].exists()) both.add(key, fields);
  }
  return both.build(arena);
}

ItemName::ItemName(std::string_view member) {
  auto parsed = JsonDocument::parse(fmt::format("[{}]", cut(member, ':').second));
  if (parsed) list_ = std::move(*parsed);
}

bool ItemName::names(Value item, bool allows_defaults) const {
  if (list_.root().size() != 1) return false;
  const Value name = list_.root().items()[0];
  const auto matches = [&](const Member& key) {
    return item[key.name()] == key.value || (allows_defaults && !item[key.name()].exists());
  };
  return name.is_map() ? std::ranges::all_of(name.members(), matches) : name == item;
}

Value part_named(Value value, std::string_view member, bool allows_defaults) {
  if (member == ".") return value;
  if (take_prefix(member, "f:")) return value[member];
  const ItemName name(member);
  const auto found =
      std::ranges::find_if(value.items(), [&](Value item) { return name.names(item, allows_defaults); });
  return found == value.items().end() ? Value() : *found;
}

}  // namespace kfast
