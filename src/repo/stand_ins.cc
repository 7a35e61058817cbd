#include "repo/stand_ins.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace kfast::repo {
namespace {

constexpr std::int64_t kNumbers[] = {1, 0, 2, 100, 600, 30'000, 65'535, INT32_MAX};
constexpr std::string_view kAmounts[] = {"0", "1Ei"};
// Words that other fields depend on, for schemas without `enum`, and the commonest forms of text.
constexpr std::string_view kTexts[] = {"LoadBalancer",
                                       "RollingUpdate",
                                       "Always",
                                       "Never",
                                       "Local",
                                       "Localhost",
                                       "TCP",
                                       "Indexed",
                                       "Equal",
                                       "Exists",
                                       "In",
                                       "None",
                                       "Opaque",
                                       "v1",
                                       "1",
                                       "1s",
                                       "{}",
                                       "/a",
                                       "10.0.0.1",
                                       "0.0.0.0/0"};

std::span<const Value> choices_of(const Schema* schema) {
  return schema == nullptr || schema->constraints == nullptr ? std::span<const Value>()
                                                             : schema->constraints->choices;
}

Value number_within(const Constraints* limits, std::size_t wanted) {
  auto number = static_cast<double>(wanted);
  if (limits != nullptr && limits->minimum) number = std::max(number, std::floor(*limits->minimum) + 1);
  if (limits != nullptr && limits->maximum) number = std::min(number, std::floor(*limits->maximum));
  return Value::of_real(number);
}

std::string_view text_in_format(const Schema& schema, std::string_view otherwise) {
  if (schema.format == "byte") return "e30=";  // {}
  if (schema.format == "date-time") return "2030-01-01T00:00:00.000000Z";
  return schema.format == "duration" ? "1s" : otherwise;
}

}  // namespace

Value first_stand_in(Arena& arena, const Schema* schema, const Placeholders::Filled& filled) {
  using enum Schema::Type;
  if (!choices_of(schema).empty()) return choices_of(schema)[0];
  switch (schema == nullptr ? any : schema->type) {
    case boolean:
      return Value::of_bool(false);
    case integer:
    case number:
    case int_or_string:
      return number_within(schema->constraints, filled.number);
    case quantity:
      return Value::of_string("1");
    case list:
      return Value::of_list(arena, {});
    case map:
      return Value::empty_map();
    case string:
      return Value::of_string(arena.copy(text_in_format(*schema, filled.text)));
    case any:
      break;
  }
  return Value::of_string(arena.copy(filled.text));
}

std::vector<Value> other_stand_ins(const Schema* schema) {
  using enum Schema::Type;
  const Schema::Type type = schema == nullptr ? any : schema->type;
  const std::span<const Value> choices = choices_of(schema);
  std::vector<Value> values(choices.begin(), choices.end());
  if (type == boolean || type == any) values.push_back(Value::of_bool(true));
  if (type == integer || type == number || type == int_or_string || type == any)
    std::ranges::transform(kNumbers, std::back_inserter(values), Value::of_integer);
  if (type == quantity || type == int_or_string)
    std::ranges::transform(kAmounts, std::back_inserter(values), Value::of_string);
  if (choices.empty() && (type == string || type == any))
    std::ranges::transform(kTexts, std::back_inserter(values), Value::of_string);
  // A variable that is not set leaves nothing.
  values.push_back(Value::null());
  return values;
}

bool may_stand_in(Value value, const Schema* schema, const Placeholders::Filled& filled) {
  if (schema == nullptr || schema->type != Schema::Type::string) return true;
  return !value.is_number() && value.text().starts_with(filled.prefix) &&
         value.text().ends_with(filled.suffix);
}

}  // namespace kfast::repo
