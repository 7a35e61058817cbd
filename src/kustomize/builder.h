#pragma once

#include <vector>

#include "kustomize/folders.h"

namespace kfast::kustomize {

/// The objects that the kustomization in a folder yields, as ordinary values.
std::vector<Value> build_folder(Context& context, Folders& folders, Folder& root);

}  // namespace kfast::kustomize
