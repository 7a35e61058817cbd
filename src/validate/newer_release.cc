#include "validate/newer_release.h"

#include <algorithm>

#include "base/text.h"
#include "manifest/object.h"
#include "schema/builtin.h"

namespace kfast {
namespace {

struct TypedValue {
  Value value;
  const Schema* schema = nullptr;
};

// The innermost value on the way to a field.
TypedValue follow_path(TypedValue place, std::string_view field) {
  for (std::string path; place.schema != nullptr && path.size() < field.size();) {
    if (place.value.is_list()) {
      const std::string_view digits = cut(field.substr(path.size() + 1), ']').first;
      const auto index = static_cast<std::size_t>(parse_integer(digits).value_or(-1));
      if (index >= place.value.size()) break;
      place = {place.value.items()[index], place.schema->items};
      path += fmt::format("[{}]", digits);
      continue;
    }
    std::string longer;
    const auto member = std::ranges::find_if(place.value.members(), [&](const Member& one) {
      append_key(longer = path, one.name());
      return field == longer || field.starts_with(longer + ".") || field.starts_with(longer + "[");
    });
    if (member == place.value.members().end()) break;
    place = {member->value, place.schema->child(member->name())};
    path = longer;
  }
  return place;
}

bool has_new_field(const TypedValue& map) {
  if (map.schema->name.empty()) return false;
  BuiltinBundle newest(kNewestMinor);
  std::vector<Value> known;
  for (const std::string_view name : newest.names_for(map.schema->name))
    known.push_back(newest.definition(name)["properties"]);
  return std::ranges::any_of(map.value.members(), [&](const Member& member) {
    return member.value.is_set() && map.schema->properties.find(member.name()) != nullptr &&
           std::ranges::none_of(known, [&](Value fields) { return fields[member.name()].exists(); });
  });
}

}  // namespace

bool may_come_of_novelty(const Problem& error, Value object, const Schema& schema) {
  if (error.rule != Rule::unsupported_value && error.rule != Rule::required_field) return false;
  const TypedValue place = follow_path({object, &schema}, error.field);
  if (place.schema == nullptr) return false;
  if (error.rule == Rule::required_field) return has_new_field(place);
  return std::ranges::count(place.schema->definition["enum"].items(), place.value) > 0;
}

std::string describe_rules_in_use(int minor) {
  if (minor >= kOldestMinor && minor <= kNewestMinor) return "";
  const bool is_newer = minor > kNewestMinor;
  return fmt::format(
      "kfast has no rules for this version of Kubernetes, so its schemas decide fields and types, "
      "and the rules of 1.{} the rest; {} only a warning",
      is_newer ? kNewestMinor : kOldestMinor,
      is_newer ? "what a feature gate could allow is" : "breaking one of those is");
}

}  // namespace kfast
