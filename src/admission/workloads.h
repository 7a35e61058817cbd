#pragma once

#include <string>
#include <vector>

#include "admission/settings.h"
#include "validate/field.h"

// What the controllers make of a workload.
namespace kfast::admission {

bool is_workload(GroupKind kind);

/// A Pod's own spec, or that of a workload's template. Unset for any other kind.
Field pod_spec_in(GroupKind kind, const Field& object);

/// An object that a controller will try to create.
struct Offspring {
  Value object;            ///< A Pod or a claim, before the server's defaults.
  std::string path;        ///< Of its template in the workload.
  std::int64_t count = 1;  ///< How many of them exist for good; none for a CronJob.
};

/// Empty for another kind, and for a workload that is scaled to zero or suspended. `workload` has the
/// server's defaults and its namespace.
std::vector<Offspring> offspring_of(Arena& arena, GroupKind kind, Value workload);

}  // namespace kfast::admission
