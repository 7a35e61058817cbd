#pragma once

#include <string>
#include <vector>

#include "plan/annotations.h"
#include "plan/target.h"

namespace kfast {

/// How an object came by the marks of an applied one.
enum class Origin : std::uint8_t {
  applied,
  unmarked,           ///< It has none: nobody applied it, and nothing owns it.
  made_by_owner,      ///< Never applied; whatever labels it has came from its owner.
  copied_annotation,  ///< Its last-applied annotation describes another object.
  other_set,          ///< It was applied as a member of another ApplySet.
  unselected,         ///< It stands in the files of a deploy, and `-l` leaves it out.
};

/// `manager` is this run's field manager.
Origin origin_of(const Resource& resource, Value live, std::string_view manager);

/// As much of an object as the delete guard needs.
struct ObjectSummary {
  const Resource* resource = nullptr;
  std::string namespace_name;
  std::string name;
  std::string uid;                  ///< Empty for an object of the input that does not exist yet.
  std::vector<std::string> owners;  ///< Their UIDs.
  /// The `address` of an object that does not own it, but whose end is its end too. Mostly empty.
  std::string tied_to;
  std::string hook_of;  ///< The id of the set whose hook it is, or empty.
  KeepMarks keep;
  bool is_bound_claim = false;
  bool is_going = false;  ///< Its delete has begun, or the guard has allowed it.
  Origin origin = Origin::applied;
  /// The run needs it: it is in the input, or it is the ApplySet's parent.
  const Target* needed_as = nullptr;

  static ObjectSummary of(const Resource& resource, Value live);

  [[nodiscard]] Collection collection() const { return {resource, namespace_name}; }
  [[nodiscard]] std::string label() const { return resource->kind + "/" + name; }
  [[nodiscard]] std::string address() const;
};

/// The UIDs of the owners that a client-side apply of `manifest` takes off `live`.
std::vector<std::string> owners_dropped_by(Value manifest, Value live);

/// The objects that a delete could take along.
struct Inventory {
  /// Objects that could not be listed.
  struct Gap {
    std::string resource_name;   ///< `plural.group`, as a CRD is named; empty if it is not even known.
    std::string namespace_name;  ///< Empty for all namespaces, and for a cluster-scoped resource.
    bool is_namespaced = true;
    std::string cause;
    std::string group;
  };

  std::vector<ObjectSummary> objects;
  std::vector<Gap> gaps;
};

}  // namespace kfast
