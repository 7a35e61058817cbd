#pragma once

#include <string>

#include "value/value.h"

// What the parts of a custom resource's status say, each by the conventions that operators share.
namespace kfast::ready {

struct Signs {
  std::string objection;     ///< The first thing that speaks against readiness, or empty.
  bool is_affirmed = false;  ///< Something says outright that it is ready.

  void object(std::string reason) {
    if (objection.empty()) objection = std::move(reason);
  }
};

/// The conditions of `holder`, which is the status of `live` or a part of it.
Signs read_conditions(Value holder, Value live);

/// A phase, a state, a health or a flag. Call it after the conditions, which outrank its lesser signs.
void read_states(Value status, Signs& signs);

void read_replica_counts(Value live, Signs& signs);

/// The conditions that Gateway API keeps for each parent, ancestor or listener.
void read_gateway_api(Value live, Signs& signs);

}  // namespace kfast::ready
