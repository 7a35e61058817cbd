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
  for (auto [next, end] = by_kind_.equal_range(ByViews::Key(resource.kind, resource.group)); next != end;
       ++next) {
    if (next->second.version != resource.version) continue;
    next->second = std::move(resource);
    return;
  }
  std::pair name(resource.kind, resource.group);
  in_order_.push_back(&by_kind_.emplace(std::move(name), std::move(resource))->second);
}

void Resources::remove(std::string_view group, std::string_view kind) {
  const auto [first, end] = by_kind_.equal_range(ByViews::Key(kind, group));
  for (auto next = first; next != end; ++next) std::erase(in_order_, &next->second);
  by_kind_.erase(first, end);
}

void Resources::serve(Value crd) {
  const std::vector<Resource> served = resources_of_crd(crd);
  const ByViews::Key name(crd["spec"]["names"]["kind"].text(), crd["spec"]["group"].text());
  for (auto [next, end] = by_kind_.equal_range(name); next != end; ++next)
    next->second.is_served = std::ranges::count(served, next->second.version, &Resource::version) > 0;
}

template <class Test>
const Resource* Resources::find_version(std::string_view group, std::string_view kind, Test is_wanted) const {
  for (auto [next, end] = by_kind_.equal_range(ByViews::Key(kind, group)); next != end; ++next) {
    if (is_wanted(next->second)) return &next->second;
  }
  return nullptr;
}

const Resource* Resources::find(std::string_view api_version, std::string_view kind) const {
  const std::size_t slash = api_version.find('/');
  if (slash == 0) return nullptr;
  return find_version(slash == std::string_view::npos ? "" : api_version.substr(0, slash), kind,
                      [&](const Resource& one) { return one.version == api_version.substr(slash + 1); });
}

const Resource* Resources::find_preferred(std::string_view group, std::string_view kind) const {
  return find_version(group, kind, [](const Resource& /*any*/) { return true; });
}

const Resource* Resources::find_served(std::string_view group, std::string_view kind) const {
  return find_version(group, kind, [](const Resource& one) { return one.is_served; });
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
