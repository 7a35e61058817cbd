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
  // The server pairs only what the schema describes, and takes all else for changed.
  if (schema == nullptr || value.type() != current.type() || value.size() != current.size()) return false;
  if (current.is_map() && schema->name != "ObjectMeta") {
    return std::ranges::all_of(
        current.members(), [&](const Member& each) { return member(each.name()).is_kept_by(each.value); });
  }
  if (schema->list_type != Schema::ListType::map || !current.is_list()) return value == current;
  const EarlierList items(*this);
  return std::ranges::all_of(current.items(), [&](Value item) { return items.of(item).is_kept_by(item); });
}

EarlierList::EarlierList(const Earlier& list) : schema_(list.schema) {
  if (schema_ == nullptr || schema_->list_type != Schema::ListType::map) return;
  for (const Value item : list.value.items()) {
    const auto has_scalar = [&](Value key) {
      const Value part = item[key.text()];
      return part.is_set() && !part.is_list() && !part.is_map();
    };
    if (std::ranges::all_of(schema_->list_keys, has_scalar))
      by_identity_.emplace(identity_of(item, schema_->list_keys), item);
  }
}

Earlier EarlierList::of(Value item) const {
  if (by_identity_.empty()) return {};
  const auto found = by_identity_.find(identity_of(item, schema_->list_keys));
  return found == by_identity_.end() ? Earlier() : Earlier{found->second, schema_->items};
}

}  // namespace kfast::custom
