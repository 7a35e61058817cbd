#include "bench/sample.h"
#include "value/block_yaml_reader.h"
#include "value/json_writer.h"
#include "value/yaml_reader.h"
#include "value/yaml_writer.h"

namespace kfast {
namespace {

void time_reading(benchmark::State& state, std::string (*write)(Value),
                  Value (*read)(std::string_view, TreeBuilder&)) {
  const std::string text = write(Sample().deployment.root);
  while (state.KeepRunning()) {
    Arena arena;
    TreeBuilder builder(arena);
    if (!read(text, builder).is_map()) state.SkipWithError("the text was not read");
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

Value by_fast_path(std::string_view text, TreeBuilder& builder) {
  return BlockYamlReader(text, builder).read(0, text.size());
}
Value by_libyaml(std::string_view text, TreeBuilder& builder) { return read_yaml(text, 0, builder).value(); }
Value by_simdjson(std::string_view text, TreeBuilder& builder) {
  return JsonReader().read(text, 0, builder).value();
}

BENCHMARK_CAPTURE(time_reading, yaml_fast_path, to_yaml, by_fast_path);
BENCHMARK_CAPTURE(time_reading, yaml_libyaml, to_yaml, by_libyaml);
BENCHMARK_CAPTURE(time_reading, json, to_json, by_simdjson);

}  // namespace
}  // namespace kfast
