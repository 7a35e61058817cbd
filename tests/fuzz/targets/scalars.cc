#include <cmath>

#include "base/utf8.h"
#include "fuzz/target.h"
#include "value/edit.h"
#include "value/yaml_reader.h"
#include "value/yaml_scalar.h"
#include "value/yaml_writer.h"

namespace kfast {
namespace {

void require_round_trip(Value scalar) {
  Arena arena;
  TreeBuilder builder(arena);
  const Value map = MapBuilder().add("key", scalar).build(arena);
  const std::string yaml = to_yaml(map);
  require(read_yaml(yaml, 0, builder) == map, "a scalar that is written as YAML reads back the same");
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string text = repaired_utf8(input);
  const Value resolved = resolve_plain_scalar(text);
  require(!resolved.is_string() || resolved.text() == text, "a string keeps its text");
  Arena arena;
  const Result<Value> key = scalar_as_key(resolved, text, arena);
  require(!key || key->is_string(), "a key is a string");
  require_round_trip(Value::of_string(text));
  if (std::isfinite(resolved.number())) require_round_trip(resolved);
}

}  // namespace kfast
