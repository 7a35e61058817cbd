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

  [[nodiscard]] std::string api_version() const { return api_version_of(group, version); }
  /// `Deployment.apps`, or `Service`.
  [[nodiscard]] std::string group_kind() const { return group.empty() ? kind : kind + "." + group; }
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

  [[nodiscard]] const Resource* find(std::string_view api_version, std::string_view kind) const;
  /// In the version that was added first, which is the one that the server prefers.
  [[nodiscard]] const Resource* find_preferred(std::string_view group, std::string_view kind) const;
  /// As typed on a command line: `deploy`, `Deployment`, `deployments.apps` or `deployments.v1.apps`.
  [[nodiscard]] const Resource* find_by_any_name(std::string_view name) const;
  [[nodiscard]] const std::vector<const Resource*>& all() const { return in_order_; }

 private:
  std::map<std::pair<std::string, std::string>, Resource> by_name_;
  std::vector<const Resource*> in_order_;
};

}  // namespace kfast
