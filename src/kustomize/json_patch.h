#pragma once

#include "kustomize/files.h"

namespace kfast::kustomize {

/// The operations of a JSON patch (RFC 6902), written as JSON or YAML, as a list of nodes.
Value read_operations(Context& context, const Text& text);

/// With kustomize's leniencies: indices may be negative, and `replace` adds a key that is missing.
Value apply_operations(Context& context, Value object, Value operations, std::string_view object_name);

}  // namespace kfast::kustomize
