#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string_view>

#include "value/json_writer.h"
#include "value/yaml_reader.h"

namespace kfast {

inline void PrintTo(const Value& value, std::ostream* out) {
  *out << (value.exists() ? to_json(value) : "absent");
}

/// Makes values from YAML for as long as it lives.
class Trees {
 public:
  Value operator()(std::string_view yaml) {
    TreeBuilder builder(arena);
    const Parsed<Value> value = read_yaml(arena.copy(yaml), 0, builder);
    if (!value) ADD_FAILURE() << value.error().message << " in " << yaml;
    return value.value_or(Value());
  }

  Arena arena;
};

}  // namespace kfast
