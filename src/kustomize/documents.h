#pragma once

#include <vector>

#include "kustomize/files.h"
#include "value/tree_builder.h"

namespace kfast::kustomize {

/// The objects of a file of resources or patches, as nodes. Lists give their items.
std::vector<Value> read_objects(Context& context, const Text& text);
const std::vector<Value>& read_objects(Context& context, Value named_at, LoadedFile& file);

/// The first document in kubectl's dialect, which is that of kustomization files and JSON patches. Its
/// offsets count from `offset`.
Value read_first_document(Context& context, const Text& text, std::uint32_t offset);
/// The same for a whole file, with the offsets of that file.
Value read_settings(Context& context, Value named_at, LoadedFile& file);

/// Fails unless the node has what kustomize asks of every object.
bool check_identity(Context& context, Value object);

}  // namespace kfast::kustomize
