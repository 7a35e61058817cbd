#pragma once

#include "kustomize/resource.h"
#include "manifest/selector.h"

namespace kfast::kustomize {

/// The `labelSelector` and `annotationSelector` of a target.
class MetadataSelector {
 public:
  MetadataSelector(Context& context, Value target);

  [[nodiscard]] bool empty() const { return labels_.empty() && annotations_.empty(); }
  [[nodiscard]] bool matches(const Resource& resource) const;

 private:
  Selector labels_;
  Selector annotations_;
};

/// The objects that a patch's `target` selects. Its names are regular expressions.
ResourceSet::Indices select_targets(Context& context, ResourceSet& resources, Value target);

}  // namespace kfast::kustomize
