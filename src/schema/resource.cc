#include "schema/resource.h"

#include <algorithm>

#include "base/text.h"

namespace kfast {

bool is_builtin_group(std::string_view group) {
  constexpr std::string_view kDomain = ".k8s.io";
  if (!group.ends_with(kDomain)) return !contains(group, ".");
  return is_one_of(group.substr(0, group.size() - kDomain.size()), {"admissionregistration",
                                                                    "apiextensions",
                                                                    "apiregistration",
                                                                    "authentication",
                                                                    "authorization",
                                                                    "certificates",
                                                                    "coordination",
                                                                    "discovery",
                                                                    "events",
                                                                    "flowcontrol.apiserver",
                                                                    "internal.apiserver",
                                                                    "lifecycle",
                                                                    "networking",
                                                                    "node",
                                                                    "rbac.authorization",
                                                                    "resource",
                                                                    "scheduling",
                                                                    "settings",
                                                                    "storage",
                                                                    "storagemigration"});
}

std::vector<Resource> resources_of_crd(Value crd) {
  const Value spec = crd["spec"];
  std::vector<Resource> resources;
  for (const Value version : spec["versions"].items()) {
    Resource resource{std::string(spec["group"].text()),         std::string(version["name"].text()),
                      std::string(spec["names"]["kind"].text()), std::string(spec["names"]["plural"].text()),
                      spec["scope"].text() != "Cluster",         version["subresources"]["status"].is_set()};
    if (version["served"].is_true() && !resource.group.empty() && !resource.plural.empty()) {
      resources.push_back(std::move(resource));
    }
  }
  return resources;
}

void Resources::add(Resource resource) {
  std::pair name(resource.api_version(), resource.kind);
  const auto [entry, is_new] = by_name_.insert_or_assign(std::move(name), std::move(resource));
  if (is_new) in_order_.push_back(&entry->second);
}

void Resources::serve(Value crd) {
  const std::vector<Resource> served = resources_of_crd(crd);
  for (auto& [name, resource] : by_name_) {
    if (resource.is(crd["spec"]["group"].text(), crd["spec"]["names"]["kind"].text()))
      resource.is_served = std::ranges::count(served, resource.version, &Resource::version) > 0;
  }
}

const Resource* Resources::find(std::string_view api_version, std::string_view kind) const {
  const auto found = by_name_.find({std::string(api_version), std::string(kind)});
  return found == by_name_.end() ? nullptr : &found->second;
}

const Resource* Resources::find_preferred(std::string_view group, std::string_view kind) const {
  const auto found =
      std::ranges::find_if(in_order_, [&](const Resource* resource) { return resource->is(group, kind); });
  return found == in_order_.end() ? nullptr : *found;
}

const Resource* Resources::find_served(std::string_view group, std::string_view kind) const {
  const auto found = std::ranges::find_if(
      in_order_, [&](const Resource* resource) { return resource->is(group, kind) && resource->is_served; });
  return found == in_order_.end() ? nullptr : *found;
}

const Resource* Resources::find_by_any_name(std::string_view name) const {
  const std::string lower = to_lower(name);
  const std::string_view word = cut(lower, '.').first;
  const std::string_view group = cut(lower, '.').second;
  const auto found = std::ranges::find_if(in_order_, [&](const Resource* resource) {
    return (group.empty() || group == resource->group ||
            group == resource->version + "." + resource->group) &&
           (word == resource->plural || word == to_lower(resource->kind) ||
            std::ranges::count(resource->short_names, word) > 0);
  });
  return found == in_order_.end() ? nullptr : *found;
}

}  // namespace kfast
