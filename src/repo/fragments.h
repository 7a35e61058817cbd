#pragma once

#include "offline/criteria.h"
#include "repo/repository.h"

namespace kfast::repo {

/// Whether an object of a loose set is a patch that no kustomization names, and not a manifest. It must have
/// a patch's directives, or else stand where patches do and lack a part that its kind cannot do without.
bool is_fragment(const Object& object, const ManifestSet& set, const Criteria& criteria);

}  // namespace kfast::repo
