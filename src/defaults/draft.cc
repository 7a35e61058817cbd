#include "defaults/draft.h"

namespace kfast::defaults {

void Draft::set(std::string_view key, Value value) {
  const Member* found = find(key);
  if (found == nullptr) {
    if (value.exists()) add({Value::of_string(key), value});
  } else if (!value.exists()) {
    members_.erase_if([&](const Member& member) { return member.name() == key; });
  } else if (!is_untouched(found->value, value)) {
    members_.replace(static_cast<std::size_t>(found - members_.elements().data()),
                     {found->key, value.at_offset(found->value.offset())});
  }
}

void Draft::fill_entries(std::string_view key, Value source) {
  if (source.members().empty()) return;
  const Value own = (*this)[key];
  if (!own.is_set()) return set(key, source);
  edit(key, [&](Draft& entries) {
    for (const Member& member : source.members()) {
      if (own.find(member.name()) == nullptr) entries.add(member);
    }
  });
}

Value Draft::map_of(std::initializer_list<std::pair<std::string_view, Value>> members) const {
  Draft map(context_, Value::empty_map());
  for (const auto& [key, value] : members) map.add({Value::of_string(key), value});
  return map.build();
}

}  // namespace kfast::defaults
