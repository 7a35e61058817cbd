#include "validate/custom/decoding.h"

#include <algorithm>

#include "validate/types.h"

namespace kfast::custom {
namespace {

bool has_keys_within(Value value) {
  return !value.members().empty() || std::ranges::any_of(value.items(), has_keys_within);
}

bool check_resource_key(std::string_view key, const Field& field, const Shape& shape,
                        const Schema& object_meta, Severity unknown_metadata) {
  if (key == "metadata") return check_types(field, object_meta, unknown_metadata);
  const Value value = field.value();
  const bool is_dropped = value.is_null() && shape.schema != nullptr && !shape.schema->is_nullable &&
                          !shape.schema->default_value.exists();
  if (value.is_string() || is_dropped) return true;
  reject_type(field, "a string");
  return false;
}

}  // namespace

bool check_decoding(const Field& field, const Shape& shape, const Schema& object_meta,
                    Severity unknown_metadata) {
  if (shape.is_opaque() || field.size() == 0) return true;
  // A map or list in the place of something else is refused for that, not for each key in it.
  const Schema::Type type = shape.schema == nullptr ? Schema::Type::any : shape.schema->type;
  const bool is_misplaced =
      type != Schema::Type::any && type != (field.value().is_map() ? Schema::Type::map : Schema::Type::list);
  if (is_misplaced && !shape.is_resource && has_keys_within(field.value()) && !shape.keeps_unknown) {
    reject_type(field, describe(type));
    return true;
  }
  bool decodes = true;
  for (const Field item : field.items()) {
    decodes = check_decoding(item, shape.item(), object_meta, unknown_metadata) && decodes;
  }
  for (const auto [key, child] : field.entries()) {
    const std::optional<Shape> inner = shape.member(key);
    if (!inner) {
      reject_unknown_field(child, key, shape.schema);
    } else if (shape.is_resource && is_resource_key(key)) {
      decodes = check_resource_key(key, child, *inner, object_meta, unknown_metadata) && decodes;
    } else {
      decodes = check_decoding(child, *inner, object_meta, unknown_metadata) && decodes;
    }
  }
  return decodes;
}

}  // namespace kfast::custom
