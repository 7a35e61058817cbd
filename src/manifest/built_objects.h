#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/source.h"
#include "value/value.h"

namespace kfast {

/// Objects that were put together in memory, as those of a kustomization are.
struct BuiltObjects {
  std::vector<Value> roots;
  std::shared_ptr<const Source> source;
  std::shared_ptr<const void> memory;  ///< What they refer to.
  /// Values that were copied out of Secrets, and may stand in objects of any kind.
  std::vector<std::string> copied_secrets;
};

}  // namespace kfast
