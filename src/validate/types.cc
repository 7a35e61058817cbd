#include "validate/types.h"

#include "base/encoding.h"
#include "base/spelling.h"
#include "base/text.h"
#include "base/time.h"
#include "value/quantities.h"

namespace kfast {
namespace {

bool has_type(const Field& field, bool holds, std::string_view expected) {
  if (!holds) reject_type(field, expected);
  return holds;
}

bool has_format(const Field& field, bool holds, std::string_view demand) {
  if (!holds) field.reject(Rule::wrong_type, "must be {}", demand);
  return holds;
}

bool fits_32_bits(const Field& field) {
  return has_format(field, field.integer() == static_cast<std::int32_t>(field.integer()), "within 32 bits");
}

bool is_list_of_bytes(Value value) {
  return value.is_list() && std::ranges::all_of(value.items(), [](Value item) {
           return item.is_null() || (item.integer(-1) >= 0 && item.integer() <= UINT8_MAX);
         });
}

bool has_microseconds(std::string_view time) {
  const std::size_t point = time.find_first_of(".,");
  return point != std::string_view::npos && time.find_first_of("Z+-", point) == point + 7;
}

bool check_string_type(const Field& field, const Schema& schema) {
  const std::string_view format = schema.format;
  // The server's JSON decoder takes bytes as a list of numbers too.
  if (format == "byte" && is_list_of_bytes(field.value())) return true;
  if (!has_type(field, field.value().is_string(), "a string")) return false;
  if (format == "byte") return has_format(field, is_base64(field.text()), "base64");
  if (schema.name == "MicroTime") {
    return has_format(field, parse_timestamp(field.text()) && has_microseconds(field.text()),
                      "a time with six decimals, such as 2030-01-02T15:04:05.000000Z");
  }
  return format != "date-time" ||
         has_format(field, parse_timestamp(field.text()).has_value(), "a time such as 2030-01-02T15:04:05Z");
}

bool check_map_types(const Field& map, const Schema& schema, Severity unknown) {
  bool decodes = true;
  for (const auto [key, field] : map.entries()) {
    const Property* property = schema.properties.find(key);
    const Schema* child = property == nullptr ? schema.other_values : property->schema;
    if (child == nullptr) {
      if (!schema.properties.empty()) reject_unknown_field(field, key, &schema, unknown);
    } else if (field.value().is_map() && child->type == Schema::Type::map) {
      decodes = check_map_types(field, *child, unknown) && decodes;
    } else if (!(field.value().is_string() && child->type == Schema::Type::string && child->format.empty())) {
      decodes = check_types(field, *child, unknown) && decodes;
    }
  }
  return decodes;
}

bool check_item_types(const Field& list, const Schema& schema, Severity unknown) {
  bool decodes = true;
  for (const Field item : list.items())
    decodes = (schema.items == nullptr || check_types(item, *schema.items, unknown)) && decodes;
  return decodes;
}

void check_required_below(const Field& field, const Schema* schema) {
  if (schema == nullptr || !field.is_set()) return;
  for (const Field item : field.items()) check_required_below(item, schema->items);
  for (const auto [key, child] : field.entries()) {
    if (key != "status" && key != "metadata") check_required_below(child, schema->child(key));
  }
  for (const std::string_view name : schema->required) {
    if (!field[name].is_set())
      field[name].report(Severity::warning, Rule::required_field, "is required by the schema");
  }
}

}  // namespace

bool check_types(const Field& field, const Schema& schema, Severity unknown) {
  using enum Schema::Type;
  const Value value = field.value();
  if (!value.is_set()) return true;
  switch (schema.type) {
    case map:
      return has_type(field, value.is_map(), "a map") && check_map_types(field, schema, unknown);
    case list:
      return has_type(field, value.is_list(), "a list") && check_item_types(field, schema, unknown);
    case string:
      return check_string_type(field, schema);
    case integer:
      return has_type(field, value.is_integer(), "an integer") &&
             (schema.format != "int32" || fits_32_bits(field));
    case int_or_string:
      return has_type(field, value.is_integer() || value.is_string(), "an integer or a string") &&
             fits_32_bits(field);
    case quantity:
      return has_format(field, quantity_of(value).has_value(), "a quantity such as 2, 500m or 1.5Gi");
    case number:
      return has_type(field, value.is_number(), "a number");
    case boolean:
      return has_type(field, value.is_bool(), "a boolean");
    case any:
      break;
  }
  return true;
}

Value with_integers_cut(Arena& arena, Value value, const Schema* schema) {
  if (schema == nullptr) return value;
  if (value.is_integer() && schema->format == "int32")
    return Value::of_integer(static_cast<std::int32_t>(value.integer())).at_offset(value.offset());
  std::vector<Value> items;
  std::vector<Member> members;
  for (const Value item : value.items()) items.push_back(with_integers_cut(arena, item, schema->items));
  for (const Member& one : value.members())
    members.push_back({one.key, with_integers_cut(arena, one.value, schema->child(one.name()))});
  if (items.empty() && members.empty()) return value;
  return (items.empty() ? Value::of_map(arena, members) : Value::of_list(arena, items))
      .at_offset(value.offset());
}

void check_required(const Field& object, const Schema& schema) { check_required_below(object, &schema); }

void reject_unknown_field(const Field& field, std::string_view key, const Schema* parent, Severity severity) {
  std::vector<std::string_view> names;
  // The search is slow, and past so many errors no more are shown.
  if (parent != nullptr && field.errors_so_far() < kMostProblems) {
    for (const Property& property : parent->properties) names.push_back(property.name);
  }

  field.report(severity, Rule::unknown_field,
               severity == Severity::error ? "unknown field" : "unknown field, which the server drops",
               did_you_mean(key, names));
}

void reject_type(const Field& field, std::string_view expected) {
  const Value value = field.value();
  const bool needs_quotes = expected == "a string" && (value.is_bool() || value.is_number());
  field.report(Severity::error, Rule::wrong_type,
               fmt::format("must be {}, not {}", expected, describe(value.type())),
               needs_quotes ? "put the value in quotes" : "");
}

}  // namespace kfast
