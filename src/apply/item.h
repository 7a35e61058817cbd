#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/rest.h"
#include "kfast/apply.h"
#include "manifest/object.h"
#include "merge/plan.h"

namespace kfast {

/// A Plan that no longer refers to the live object, so that thousands can wait for their stage.
struct Step {
  Plan::Action action = Plan::Action::nothing;
  std::string_view patch_type;
  std::string body;
  bool changes = false;
  bool is_oversized = false;
  /// Checked and patched here, since the server cannot be asked.
  bool is_local = false;
  /// That of the live object; empty if there is none, or it was not read.
  std::string resource_version;
  /// For an oversized object: the patch that hands client-side fields over first.
  std::string handover;
  /// And the plain patch that can stand in for the handover and the apply.
  std::string stand_in;
  std::string_view stand_in_type;
  /// A server-side apply takes fields from other managers.
  bool forces = false;
};

/// One object on its way through a run.
struct Item {
  enum class State : std::uint8_t { unread, absent, planned, done };

  std::size_t index = 0;
  const Object* object = nullptr;      ///< Null for an object to prune.
  const Resource* resource = nullptr;  ///< Null if it failed before its kind was known.
  std::string namespace_name;
  std::string name;
  Value manifest;  ///< With the namespace that it goes to.

  /// Other items of the input, where there are such: its Namespace, its CRD, and its own first definition.
  Item* home = nullptr;
  Item* crd = nullptr;
  Item* first_definition = nullptr;
  bool is_defined_again = false;

  State state = State::unread;
  /// What the read showed: there was no such object, or a write would change it.
  bool was_absent = false;
  bool was_outdated = false;
  /// In a diff: the server refused it for want of a role, account or class that the input would create.
  bool lacks_prerequisite = false;
  Step step;
  std::optional<Clock::time_point> written_at;

  Outcome::Action action = Outcome::Action::failed;
  std::string uid;
  /// JSON, kept only for those who ask: the object before the run, and after it.
  std::string before;
  std::string after;
  std::vector<Finding> findings;

  [[nodiscard]] Collection collection() const { return {resource, namespace_name}; }
  [[nodiscard]] std::string path() const { return collection().path_of(name); }
  [[nodiscard]] bool is_done() const { return state == State::done; }
  [[nodiscard]] bool has_failed() const { return is_done() && action == Outcome::Action::failed; }
  [[nodiscard]] bool is(std::string_view group, std::string_view kind) const {
    return resource->kind == kind && resource->group == group;
  }
  [[nodiscard]] bool is_custom() const { return !is_builtin_group(resource->group); }
  [[nodiscard]] std::string label() const { return resource->kind + "/" + name; }
};

}  // namespace kfast
