#pragma once

#include <string_view>

#include "admission/settings.h"
#include "schema/cache.h"
#include "schema/resource.h"
#include "validate/release.h"

// Each file beside this one is a step of the server's admission. A step is made once from the Settings, and
// any number of threads may then call it. One that changes objects has
//   Value mutate(Arena&, const Request&, Value object, ...) const
// which shares what it leaves alone, offsets included. One that judges them has
//   void check(const Request&, const Field& object) const
// and reports an error for what the server would refuse, a warning for what it would warn of, and a note for
// what cannot be known here. admission/chain.h calls them in the server's order.
namespace kfast::admission {

/// A write, apart from the object that is written. That has its types right, the server's defaults, and its
/// `metadata.namespace`.
struct Request {
  const Resource& resource;
  const KindSchema& schema;
  const Release& release;
  std::string_view namespace_name;  ///< Empty for a cluster-scoped kind.
  Stage stage = kAfterTheRun;
  Value old;  ///< On an update, the live object.
  /// A Pod that a workload will make. It has `generateName` in place of a name, and its user is a controller.
  bool is_from_controller = false;
};

}  // namespace kfast::admission
