#pragma once

#include <functional>
#include <vector>

#include "manifest/batch.h"

// Batches that only refer to the objects of others.
namespace kfast::repo {

std::vector<Batch> parse_chunks(std::vector<Chunk> chunks);

/// Adds the objects and remarks of `more`, which must outlive `whole`.
void append_batch(Batch& whole, const Batch& more);

/// Without the other objects, and without the warnings about them.
Batch objects_where(const Batch& batch, const std::function<bool(const Object&)>& is_kept);

}  // namespace kfast::repo
