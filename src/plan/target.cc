#include "plan/target.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"

namespace kfast {

bool Target::makes_pods() const {
  return is_one_of(resource->group, {"apps", "batch"}) || is("", "Pod") || is("", "ReplicationController");
}

std::string Target::label() const { return fmt::format("{}/{}", resource->kind, shown(name)); }

Finding Target::finding(Severity severity, Rule rule, std::string_view message, std::string_view hint,
                        std::string_view field) const {
  Finding made;
  if (object == nullptr) {
    made = {.severity = severity,
            .kind = resource->kind,
            .name = std::string(name),
            .message = shortened(message, 900),
            .rule = id_of(rule)};
  } else if (field.empty()) {
    made = object->finding(severity, rule, "", message);
  } else {
    made = object->quoting_finding(severity, rule, "", message, object->offset_of(field));
  }
  made.hint = hint;
  if (is_hook && made.name.empty()) made.name = shown(name);
  if (resource != nullptr) made.namespace_name = shown(namespace_name);
  return made;
}

std::string identity_of(const Collection& collection, std::string_view name) {
  return fmt::format("{}/{}/{}", collection.resource->group_kind(), collection.namespace_name, name);
}

std::vector<Targets> group_by_collection(const Targets& targets) {
  std::vector<Targets> groups;
  std::map<Collection, std::size_t> index_of;
  for (const Target* target : targets) {
    const auto [entry, is_new] = index_of.try_emplace(target->collection(), groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(target);
  }
  return groups;
}

std::vector<std::vector<const Targets*>> group_by_resource(const std::vector<Targets>& groups) {
  std::vector<std::vector<const Targets*>> lists;
  std::map<const Resource*, std::size_t> index_of;
  for (const Targets& group : groups) {
    const auto [entry, is_new] = index_of.try_emplace(group[0]->resource, lists.size());
    (is_new ? lists.emplace_back() : lists[entry->second]).push_back(&group);
  }
  return lists;
}

}  // namespace kfast
