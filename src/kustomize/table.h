#pragma once

#include <string_view>

#include "value/yaml_reader.h"

namespace kfast::kustomize {

/// A constant that is written as YAML in the source.
class Table {
 public:
  explicit Table(std::string_view yaml) {
    TreeBuilder builder(arena_);
    root_ = read_yaml(yaml, 0, builder).value();
  }

  [[nodiscard]] Value root() const { return root_; }

 private:
  Arena arena_;
  Value root_;
};

}  // namespace kfast::kustomize
