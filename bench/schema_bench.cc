#include "bench/sample.h"

namespace kfast {
namespace {

// The bundles of later releases hold only additions.
JsonDocument whole_document() { return JsonDocument::parse(std::string(builtin_text(34))).value(); }

// Finds the schema of 100 Deployments, and parses the document again every `objects_per_parse`.
void time_schemas(benchmark::State& state, int objects_per_parse) {
  double parses = 0;
  while (state.KeepRunning()) {
    std::optional<SchemaCache> cache;
    for (int object = 0; object < 100; ++object) {
      if (object % objects_per_parse == 0) {
        cache.emplace().add_document(whole_document());
        ++parses;
      }
      benchmark::DoNotOptimize(cache->find("apps/v1", "Deployment"));
    }
  }
  state.counters["schema_parses"] = benchmark::Counter(parses, benchmark::Counter::kAvgIterations);
}

void time_compiling(benchmark::State& state) {
  const JsonDocument bundle = whole_document();
  const auto definitions = [&](std::string_view name) { return bundle["components"]["schemas"][name]; };
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(SchemaCompiler(definitions).compile_named("io.k8s.api.apps.v1.Deployment"));
  }
}

BENCHMARK_CAPTURE(time_schemas, parse_once, 100);
BENCHMARK_CAPTURE(time_schemas, parse_per_object, 1);
BENCHMARK(time_compiling);

}  // namespace
}  // namespace kfast
