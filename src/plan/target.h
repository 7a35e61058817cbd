#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "manifest/object.h"
#include "schema/resource.h"

namespace kfast {

/// An object that a run is about, and its address in the cluster. It does not change once it is resolved.
struct Target {
  std::size_t index = 0;               ///< Its place in the input, and in the output.
  const Object* object = nullptr;      ///< Null if it stands in no file, as an object to prune.
  const Resource* resource = nullptr;  ///< Null if its kind is unknown.
  std::string_view namespace_name;
  std::string_view name;
  Value manifest;  ///< With the namespace that it goes to.

  // The targets that it needs, where the input has them.
  const Target* own_namespace = nullptr;
  const Target* crd = nullptr;
  const Target* service = nullptr;  ///< For Endpoints, which the server deletes with their Service.
  const Target* first_definition = nullptr;
  bool is_defined_again = false;

  // Only in a deploy, and in its plan.
  bool is_hook = false;
  bool is_also_member = false;  ///< For a hook: the input has a member of the same name.
  bool is_autoscaled = false;

  /// The same for all definitions of one object.
  [[nodiscard]] std::size_t object_index() const {
    return (first_definition != nullptr ? first_definition : this)->index;
  }
  [[nodiscard]] Collection collection() const { return {resource, namespace_name}; }
  [[nodiscard]] bool is(std::string_view group, std::string_view kind) const {
    return resource->is(group, kind);
  }
  [[nodiscard]] bool is_custom() const { return !is_builtin_group(resource->group); }
  /// Also if a missing `---` joined a Secret to its manifest.
  [[nodiscard]] bool may_be_secret() const {
    return (resource != nullptr && is("", "Secret")) || (object != nullptr && object->may_be_secret());
  }
  /// Its name or namespace, fit to be shown.
  [[nodiscard]] std::string_view shown(std::string_view part) const {
    return object == nullptr ? part : object->shown(part);
  }
  /// Whether it is a Pod, or a built-in kind whose controller makes some.
  [[nodiscard]] bool makes_pods() const;
  [[nodiscard]] bool runs_to_an_end() const { return is("batch", "Job") || is("", "Pod"); }
  [[nodiscard]] std::string label() const;

  /// A finding about it, at the line of `field` if it has one.
  [[nodiscard]] Finding finding(Severity severity, Rule rule, std::string_view message,
                                std::string_view hint = {}, std::string_view field = {}) const;
};

/// A target's address as the key of a map. It refers to the target's texts.
struct TargetKey {
  std::string_view name;
  std::string_view namespace_name;
  std::string_view kind;
  std::string_view group;

  static TargetKey of(const Target& target) {
    return {target.name, target.namespace_name, target.resource->kind, target.resource->group};
  }
  bool operator==(const TargetKey&) const = default;

  struct Hash {
    std::size_t operator()(const TargetKey& key) const {
      const std::hash<std::string_view> hash;
      return (hash(key.name) * 31 + hash(key.namespace_name)) * 31 + hash(key.kind) + hash(key.group);
    }
  };
};

template <class T>
using ByTargetKey = std::unordered_map<TargetKey, T, TargetKey::Hash>;

using Targets = std::vector<const Target*>;

/// What is the same for an object in all of its versions.
std::string identity_of(const Collection& collection, std::string_view name);

inline std::string identity_of(const Target& target) { return identity_of(target.collection(), target.name); }

/// One list for each collection, in the order of their first targets.
std::vector<Targets> group_by_collection(const Targets& targets);
/// The same for such lists, by resource.
std::vector<std::vector<const Targets*>> group_by_resource(const std::vector<Targets>& groups);

}  // namespace kfast
