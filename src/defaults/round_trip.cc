#include "defaults/round_trip.h"

#include <climits>

#include "defaults/spelling.h"
#include "defaults/type_defaults.h"
#include "defaults/type_index.h"

namespace kfast::defaults {
namespace {

// Most fields do as their schema suggests. One with a default is always written. Of the others, an empty
// string, list or map goes, and false and 0 stay. These are the exceptions.
enum class Trait : std::uint8_t {
  usual,
  keeps_empty,    // A pointer to a string.
  omits_zero,     // `omitempty`, and no pointer.
  null_if_unset,  // A pointer or list without `omitempty`, or a time that is no pointer.
  zero_if_unset,  // A quantity or port that is no pointer.
};
using enum Trait;

struct FieldTrait {
  std::string_view type;
  std::string_view field;
  Trait trait;
  int since = 0;
  int until = INT_MAX;
  std::string_view api_version = {};  // If types of one name differ.

  [[nodiscard]] bool holds(const Context& context) const {
    return since <= context.minor && context.minor <= until &&
           (api_version.empty() || api_version == context.resource.api_version());
  }
};

constexpr FieldTrait kFieldTraits[] = {
#include "defaults/field_traits.inc"
};
constexpr TypeIndex kTraitsByType(kFieldTraits);

bool is_zero_of(Value value, const Schema& schema) {
  switch (schema.type) {
    case Schema::Type::string:
      return value.is_string() && value.text().empty();
    case Schema::Type::boolean:
      return value.is_bool() && !value.is_true();
    case Schema::Type::integer:
      return value.is_integer() && value.integer() == 0;
    case Schema::Type::list:
      return value.is_list() && value.size() == 0;
    case Schema::Type::map:
      return value.is_map() && value.size() == 0 && schema.other_values != nullptr;
    default:
      return false;
  }
}

// What null becomes where there must be a value.
Value zero_of(const Schema& schema) {
  switch (schema.type) {
    case Schema::Type::string:
      return schema.format == "byte" ? Value::null() : Value::of_string("");
    case Schema::Type::boolean:
      return Value::of_bool(false);
    case Schema::Type::integer:
    case Schema::Type::int_or_string:
      return Value::of_integer(0);
    case Schema::Type::quantity:
      return Value::of_string("0");
    case Schema::Type::map:
      return schema.other_values == nullptr ? Value::empty_map() : Value::null();
    default:
      return Value::null();
  }
}

// One map with named fields.
class StructTrip {
 public:
  StructTrip(const Context& context, Value map, const Schema& schema)
      : context_(context), schema_(schema), traits_(kTraitsByType[schema.name]), draft_(context, map) {}

  Value run() {
    draft_.change_each([&](const Member& member) { return field_value(member); });
    add_schema_defaults();
    add_unset_fields();
    add_type_defaults(schema_.name, draft_);
    return draft_.build();
  }

 private:
  [[nodiscard]] Trait trait_of(std::string_view field) const {
    for (const FieldTrait& row : traits_) {
      if (is_same_name(row.field, field) && row.holds(context_)) return row.trait;
    }
    return usual;
  }

  // Absent if the field goes.
  [[nodiscard]] Value field_value(const Member& member) const {
    const Property* property = schema_.properties.find(member.name());
    if (property == nullptr) return context_.keeps_unknown_fields ? member.value : Value();
    const Schema& schema = *property->schema;
    if (is_zero_of(member.value, schema)) return keeps_zero(*property) ? member.value : Value();
    if (member.value.is_null()) return trait_of(property->name) == null_if_unset ? member.value : Value();
    const Value value = field_trip(member.value, schema);
    // Other times that are zero are written as null.
    return value.is_null() && property->name == "creationTimestamp" ? Value() : value;
  }

  [[nodiscard]] Value field_trip(Value value, const Schema& schema) const {
    if (schema.type != Schema::Type::any || !schema.name.starts_with("JSONSchemaPropsOr"))
      return round_trip(context_, value, schema);
    // In a CRD, `items` and the like hold schemas of the type of their parent, which no schema says.
    const auto nested = [&](Value inner) { return round_trip(context_, inner, schema_); };
    return value.is_list() ? with_each_item(context_.arena, value, nested) : nested(value);
  }

  [[nodiscard]] bool keeps_zero(const Property& property) const {
    if (const Trait trait = trait_of(property.name); trait != usual) return trait != omits_zero;
    const Schema& schema = *property.schema;
    return schema.type == Schema::Type::boolean || schema.type == Schema::Type::integer ||
           is_zero_of(schema.default_value, schema);
  }

  void add_schema_defaults() {
    for (const Property* property : schema_.defaulted) {
      if (draft_[property->name].is_set()) continue;
      const Value value = property->definition["default"].at_offset(kNoOffset);
      if (is_zero_of(value, *property->schema) && trait_of(property->name) == omits_zero) continue;
      draft_.fill(property->name, round_trip(context_, value, *property->schema));
    }
  }

  void add_unset_fields() {
    for (const FieldTrait& row : traits_) {
      if ((row.trait != null_if_unset && row.trait != zero_if_unset) || !row.holds(context_)) continue;
      if (const Property* property = schema_.properties.find(row.field))
        draft_.fill(row.field, row.trait == null_if_unset ? Value::null() : zero_of(*property->schema));
    }
  }

  const Context& context_;
  const Schema& schema_;
  std::span<const FieldTrait> traits_;
  Draft draft_;
};

Value element_trip(const Context& context, Value element, const Schema& schema) {
  return round_trip(context, element.is_null() ? zero_of(schema) : element, schema);
}

Value map_trip(const Context& context, Value map, const Schema& values) {
  // Amounts of a node's or a Pod's resources are rounded, but not those of devices or of a RuntimeClass.
  const bool is_rounded = values.type == Schema::Type::quantity &&
                          context.resource.group != "resource.k8s.io" &&
                          context.resource.group != "node.k8s.io";
  Draft draft(context, map);
  draft.change_each([&](const Member& member) {
    return is_rounded && member.value.is_set()
               ? spelled_quantity(context.arena, member.value, Rounding::to_thousandths)
               : element_trip(context, member.value, values);
  });
  return draft.build();
}

Value string_trip(const Context& context, Value text, const Schema& schema) {
  if (schema.format.empty()) return text;
  if (schema.format == "byte") return spelled_bytes(context.arena, text);
  return schema.format == "date-time" ? spelled_time(context.arena, text, schema.name == "MicroTime") : text;
}

}  // namespace

Value round_trip(const Context& context, Value value, const Schema& schema) {
  switch (schema.type) {
    case Schema::Type::string:
      return string_trip(context, value, schema);
    case Schema::Type::quantity:
      return spelled_quantity(context.arena, value, Rounding::none);
    case Schema::Type::list:
      if (schema.items == nullptr) return value;
      return with_each_item(context.arena, value,
                            [&](Value item) { return element_trip(context, item, *schema.items); });
    case Schema::Type::map:
      if (!value.is_map()) return value;
      if (schema.other_values != nullptr) return map_trip(context, value, *schema.other_values);
      return schema.properties.empty() ? value : StructTrip(context, value, schema).run();
    default:
      return value;
  }
}

}  // namespace kfast::defaults
