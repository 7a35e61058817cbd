#pragma once

#include <deque>
#include <span>

#include "plan/target.h"

namespace kfast {

/// The namespaces that objects go to. The text must outlive the targets.
struct Namespaces {
  std::string_view demanded;  ///< What `-n` gave, or empty.
  std::string_view otherwise;
};

struct Resolved {
  /// An object that has no address.
  struct Fault {
    std::size_t index = 0;
    Finding finding;
  };

  std::deque<Target> targets;  ///< One for each object.
  std::vector<Fault> faults;
};

/// Finds each object's resource and namespace, and links it to the other objects that it needs. With
/// `knows_hooks`, a hook may have a `generateName`, or the name of another object.
Resolved resolve_targets(Arena& arena, std::span<const Object> objects, const Resources& resources,
                         const Namespaces& namespaces, bool knows_hooks = false);

}  // namespace kfast
