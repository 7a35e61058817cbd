#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "kustomize/kinds.h"
#include "kustomize/node.h"

namespace kfast::kustomize {

constexpr std::size_t kMaxObjects = 200'000;

/// The namespace of an object that can have none. Targets match it as text.
constexpr std::string_view kClusterScope = "_non_namespaceable_";

/// kustomize keeps an object's earlier names in annotations, so an object that has any has annotations too,
/// and a patch that replaces those makes it forget. This annotation stands in for them until the end of the
/// build.
constexpr std::string_view kHistoryAnnotation = "internal.config.kubernetes.io/history";

struct Id {
  Gvk gvk;
  std::string_view name;
  std::string_view scope;  ///< The namespace, `default` for none, or kClusterScope.

  static Id of(Value object);
  /// `Kind namespace/name`, for messages.
  [[nodiscard]] std::string shown() const;

  bool operator==(const Id&) const = default;
};

/// An object during a build.
struct Resource {
  Value root;  ///< A node; absent once a patch has deleted it.
  Id id;
  std::vector<Id> earlier_ids;
  std::vector<std::string_view> prefixes;
  std::vector<std::string_view> suffixes;
  std::vector<std::string_view> vars;  ///< The names of those that take their value from it.
  bool needs_hash = false;
  bool has_history = false;
  bool has_untyped_values = false;  ///< From a replacement. Vars and patches take them for strings.
  Value after_json_patch;  ///< While this is the root, another pass through JSON would change nothing.

  [[nodiscard]] const Id& original_id() const { return earlier_ids.empty() ? id : earlier_ids.front(); }
  [[nodiscard]] std::string_view namespace_name() const { return text_of(root["metadata"]["namespace"]); }
  template <class Test>
  [[nodiscard]] bool has_had_id(const Test& test) const {
    return test(id) || std::ranges::any_of(earlier_ids, test);
  }
};

/// A map of labels or annotations once kustomize has read it as strings and written it back. Absent if empty.
Value as_string_map(Context& context, Value map);
/// The object with kHistoryAnnotation.
Value with_history_annotation(Context& context, Value object);

/// Objects in their order, found by any name that they have had. All changes go through it.
class ResourceSet {
 public:
  using Indices = std::vector<std::size_t>;

  ResourceSet() = default;

  [[nodiscard]] std::size_t size() const { return all_.size(); }
  const Resource& operator[](std::size_t index) const { return all_[index]; }
  /// Those that are not deleted.
  [[nodiscard]] Indices all() const;
  /// In order, all that have had this name, or both this name and this scope. There may be a few others.
  Indices named(std::string_view name);
  Indices named(std::string_view name, std::string_view scope);
  /// Those that have or have had this id.
  Indices with_id(const Id& id);

  void add(Context& context, Resource resource);
  void set_root(Context& context, std::size_t index, Value root);
  /// Notes the present id before a change, so that references and patches still find the object.
  void remember_id(Context& context, std::size_t index);
  /// For the fields that are no part of the id.
  Resource& notes(std::size_t index) { return all_[index]; }

  /// Fails if two objects have the same id. `cause` is where to point, if not at the second of them.
  void check_unique(Context& context, Value cause = {});

  std::vector<Resource> take() &&;

 private:
  struct Index {
    std::unordered_map<std::size_t, Indices> entries;
    Indices stale;
  };

  void mark_changed(std::size_t index);
  Indices look_up(Index& index, std::size_t key);

  std::vector<Resource> all_;
  Index by_name_;
  Index by_name_and_scope_;
  Indices unchecked_;
  // With the kind in the key, since objects of many kinds may share a name.
  std::unordered_map<std::size_t, Indices> by_checked_id_;
};

}  // namespace kfast::kustomize
