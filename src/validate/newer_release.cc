#include "validate/newer_release.h"

#include <algorithm>

#include "base/text.h"
#include "manifest/object.h"
#include "schema/cache.h"
#include "validate/types.h"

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
  if (error.rule == Rule::cel_cost || error.rule == Rule::invalid_expression) return true;
  if (error.rule != Rule::unsupported_value && error.rule != Rule::required_field) return false;
  const TypedValue place = follow_path({object, &schema}, error.field);
  if (place.schema == nullptr) return false;
  if (error.rule == Rule::required_field) return has_new_field(place);
  return std::ranges::count(place.schema->definition["enum"].items(), place.value) > 0;
}

void allow_for_emulation(std::vector<Problem>& problems, Value object, int minor) {
  constexpr int kEmulatedMinor = 35;
  if (minor != kEmulatedMinor || std::ranges::count(problems, Rule::unknown_field, &Problem::rule) == 0)
    return;
  SchemaCache next;
  next.use_builtin(minor + 1);
  const KindSchema* schema = next.find(object["apiVersion"].text(), object["kind"].text());
  if (schema == nullptr) return;
  Problems in_next(object);
  check_types(in_next.root(), *schema->root);
  for (Problem& problem : problems) {
    const auto is_within = [&](const Problem& other) {
      return other.field.starts_with(problem.field) || problem.field.starts_with(other.field + ".");
    };
    if (problem.rule != Rule::unknown_field || std::ranges::any_of(in_next.all(), is_within)) continue;
    problem.severity = Severity::warning;
    problem.message =
        "this field is new in 1.36: a server that emulates 1.35 drops it, and any other of 1.35 refuses it";
    problem.hint.clear();
  }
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
