#include "validate/custom/earlier.h"

#include <algorithm>

#include "value/json_writer.h"

namespace kfast::custom {

std::string identity_of(Value item, std::span<const Value> keys) {
  std::string identity;
  for (const Value key : keys) {
    if (const Value part = item[key.text()]; part.exists()) identity += to_json(part);
    identity += ',';
  }
  return identity;
}

bool Earlier::is_kept_by(Value current) const {
  if (value.type() != current.type() || value.size() != current.size()) return false;
  if (schema != nullptr && current.is_map()) {
    return std::ranges::all_of(
        current.members(), [&](const Member& each) { return member(each.name()).is_kept_by(each.value); });
  }
  if (schema == nullptr || schema->list_type != Schema::ListType::map || !current.is_list())
    return value == current;
  const EarlierList items(*this);
  return std::ranges::all_of(current.items(), [&](Value item) { return items.of(item).is_kept_by(item); }) ||
         value == current;
}

EarlierList::EarlierList(const Earlier& list) : schema_(list.schema) {
  if (schema_ == nullptr || schema_->list_type != Schema::ListType::map) return;
  for (const Value item : list.value.items())
    by_identity_.emplace(identity_of(item, schema_->list_keys), item);
}

Earlier EarlierList::of(Value item) const {
  if (by_identity_.empty()) return {};
  const auto found = by_identity_.find(identity_of(item, schema_->list_keys));
  return found == by_identity_.end() ? Earlier() : Earlier{found->second, schema_->items};
}

}  // namespace kfast::custom
