#pragma once

#include <string_view>

#include "schema/known_kinds.h"

namespace kfast {

/// Adds the v1beta1 kinds that a server of `known.minor` has with this feature gate on, where they have the
/// shape of a later v1. For any other gate it does nothing.
void add_beta_kinds(std::string_view gate, KnownKinds& known);

}  // namespace kfast
