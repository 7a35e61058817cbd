#pragma once

#include <string>
#include <vector>

#include "kustomize/node.h"

// Paths such as `spec.containers.[name=web].ports.0`, as replacements and vars have them.
namespace kfast::kustomize {

using FieldPath = std::vector<std::string>;

FieldPath split_field_path(std::string_view text);

/// The node at the path, or an absent one. `at` is where the path is written.
Value look_up(Context& context, Value node, const FieldPath& path, Value at);

}  // namespace kfast::kustomize
