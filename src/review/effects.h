#pragma once

#include "review/review.h"
#include "schema/resource.h"
#include "schema/schema.h"

// What a change does, as far as the object itself shows it.
namespace kfast::review {

/// Both sides have the server's defaults. `before` is absent for a create, and `after` for a delete.
struct Transition {
  const Resource& resource;
  const Schema* schema;
  Action action;
  Value before;
  Value after;
};

/// The riskiest first.
std::vector<Effect> effects_of(const Transition& transition);

/// Whether its controller keeps Pods running, and replaces them when its template changes.
bool rolls_out(const Resource& resource);

// Each gives the sentence that says why, or nothing.
std::string gained_rights(const Transition& transition);
std::string gained_exposure(const Transition& transition);

}  // namespace kfast::review
