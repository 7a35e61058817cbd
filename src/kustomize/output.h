#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/result.h"
#include "value/value.h"

namespace kfast::kustomize {

/// The objects as `kubectl kustomize` prints them, piece by piece.
void write_stream(std::span<const Value> objects, const std::function<void(std::string_view)>& write);

/// A file in `folder` for each object, named as kustomize names it.
Result<> write_files(std::span<const Value> objects, const std::string& folder);

}  // namespace kfast::kustomize
