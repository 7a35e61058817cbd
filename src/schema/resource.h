#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

namespace kfast {

/// `apps/v1`, or `v1` for the core group.
inline std::string api_version_of(std::string_view group, std::string_view version) {
  return std::string(group).append(group.empty() ? "" : "/").append(version);
}

/// A kind in one version, as the server's URLs name it.
struct Resource {
  std::string group;
  std::string version;
  std::string kind;
  std::string plural;
  bool is_namespaced = false;
  bool has_status = false;  ///< As a subresource, so that a write to the object leaves `status` alone.
  std::vector<std::string> short_names;
  bool is_served = true;  ///< False if only a CRD in the input has it.
  bool is_stored = true;  ///< False for what cannot be listed and deleted, such as reviews and metrics.

  [[nodiscard]] std::string api_version() const { return api_version_of(group, version); }
  [[nodiscard]] bool is(std::string_view api_group, std::string_view kind_name) const {
    return kind == kind_name && group == api_group;
  }
  [[nodiscard]] bool is_crd() const { return is("apiextensions.k8s.io", "CustomResourceDefinition"); }
  /// The name of the CRD that defines it, if one does.
  [[nodiscard]] std::string crd_name() const { return plural + "." + group; }
  /// `Deployment.apps`, or `Service`.
  [[nodiscard]] std::string group_kind() const { return group.empty() ? kind : kind + "." + group; }
};

/// Objects of one resource in one namespace, which is empty for a cluster-scoped resource.
struct Collection {
  const Resource* resource = nullptr;
  std::string_view namespace_name;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison with 0.
  auto operator<=>(const Collection&) const = default;
};

/// Whether Kubernetes itself serves the group, so that its kinds come from no CRD.
bool is_builtin_group(std::string_view group);

/// One for each version that the CRD serves.
std::vector<Resource> resources_of_crd(Value crd);

/// The kinds that a server has, or will have. What it gives stays valid as more are added.
class Resources {
 public:
  /// Takes the place of one with the same group, version and kind.
  void add(Resource resource);

  /// Takes out every version of the kind. Nobody may hold one.
  void remove(std::string_view group, std::string_view kind);

  /// From now on the CRD's kind is served in the versions that it names, and in no others.
  void serve(Value crd);

  [[nodiscard]] const Resource* find(std::string_view api_version, std::string_view kind) const;
  /// In the version that was added first, which is the one that the server prefers.
  [[nodiscard]] const Resource* find_preferred(std::string_view group, std::string_view kind) const;
  /// The same among the versions that are served now.
  [[nodiscard]] const Resource* find_served(std::string_view group, std::string_view kind) const;
  /// The resource itself if it is served, or else another version of it that is; null if none is.
  [[nodiscard]] const Resource* served_version_of(const Resource& resource) const {
    return resource.is_served ? &resource : find_served(resource.group, resource.kind);
  }
  /// As typed on a command line: `deploy`, `Deployment`, `deployments.apps` or `deployments.v1.apps`.
  [[nodiscard]] const Resource* find_by_any_name(std::string_view name) const;
  [[nodiscard]] const std::vector<const Resource*>& all() const { return in_order_; }

 private:
  struct ByViews {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name.
    using Key = std::pair<std::string_view, std::string_view>;
    bool operator()(const Key& a, const Key& b) const { return a < b; }
  };

  template <class Test>
  const Resource* find_version(std::string_view group, std::string_view kind, Test is_wanted) const;

  // By kind and group. The versions stay in the order in which they were added.
  std::multimap<std::pair<std::string, std::string>, Resource, ByViews> by_kind_;
  std::vector<const Resource*> in_order_;
};

}  // namespace kfast
