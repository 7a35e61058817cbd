#pragma once

#include "kustomize/files.h"
#include "value/tree_builder.h"

namespace kfast::kustomize {

/// The first YAML document between two offsets of a text, as a node with aliases and merge keys written out.
/// Absent if there is none.
Value compose(Context& context, const Text& text, std::size_t start, std::size_t end);

/// The node for a value that BlockYamlReader read from the text.
Value as_written(Context& context, const Text& text, Value value);

/// `error` has an offset in the text.
Value report_syntax(Context& context, const Text& text, const SyntaxError& error);

}  // namespace kfast::kustomize
