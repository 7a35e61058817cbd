#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

namespace kfast::admission {

/// When a run writes an object: those of a lower stage come first. What the cluster has already is at 0.
using Stage = std::uint64_t;
/// After all the writes of the run, when controllers make their Pods.
constexpr Stage kAfterTheRun = UINT64_MAX;

struct GroupKind {
  std::string_view group;
  std::string_view kind;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison with 0.
  auto operator<=>(const GroupKind&) const = default;
};

/// One version of an object that admission reads.
struct Setting {
  Value object;                     ///< With the server's defaults.
  std::string_view namespace_name;  ///< Empty for a cluster-scoped kind.
  Stage written_at = 0;
  Stage replaced_at = kAfterTheRun;  ///< By a later version.

  [[nodiscard]] std::string_view name() const { return object["metadata"]["name"].text(); }
  /// Whether it is in force for a write at this stage.
  [[nodiscard]] bool binds(Stage stage) const { return written_at < stage && stage <= replaced_at; }
};

/// What is known of the objects in a cluster: from the cluster itself, from `--given`, and from the input.
/// Once it is filled, any number of threads may read it.
class Settings {
 public:
  /// Copies the object. Versions of one object come in the order of their stages.
  void add(GroupKind kind, std::string_view namespace_name, Value object, Stage written_at = 0);
  /// All that the cluster has of this kind in this namespace was added, so what is not here does not exist.
  void mark_complete(GroupKind kind, std::string_view namespace_name);

  /// The version that binds at `stage`, or null.
  [[nodiscard]] const Setting* find(GroupKind kind, std::string_view namespace_name, std::string_view name,
                                    Stage stage) const;
  /// Every version of each object, in the order in which they were added.
  [[nodiscard]] std::span<const Setting* const> in(GroupKind kind, std::string_view namespace_name) const;
  /// Those among them whose labels the selector matches. Each selector is worked out once.
  [[nodiscard]] std::span<const Setting* const> selected(GroupKind kind, std::string_view namespace_name,
                                                         Value selector) const;
  /// Every version of each object of all namespaces.
  [[nodiscard]] std::span<const Setting* const> all(GroupKind kind) const;
  [[nodiscard]] bool is_complete(GroupKind kind, std::string_view namespace_name) const;

 private:
  using Versions = std::vector<const Setting*>;
  struct Collection {
    Versions in_order;
    std::map<std::string_view, std::vector<Setting*>> by_name;
    bool is_complete = false;
    mutable std::map<std::string, Versions> by_selector;  // As JSON.
  };
  struct Kind {
    Versions in_order;
    std::map<std::string_view, Collection> by_namespace;
  };

  Kind& entry_for(GroupKind kind);
  Collection& entry_for(Kind& kind, std::string_view namespace_name);
  [[nodiscard]] const Collection* find(GroupKind kind, std::string_view namespace_name) const;

  Arena arena_;
  std::deque<Setting> settings_;
  std::map<GroupKind, Kind> kinds_;
  std::unique_ptr<std::mutex> selecting_ = std::make_unique<std::mutex>();
};

}  // namespace kfast::admission
