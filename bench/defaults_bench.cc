#include "bench/sample.h"
#include "defaults/defaults.h"

namespace kfast {
namespace {

void time_defaults(benchmark::State& state) {
  Sample sample;
  const Resource& resource = *sample.known.resources.find("apps/v1", "Deployment");
  const KindSchema& schema = *sample.known.schemas.find("apps/v1", "Deployment");
  while (state.KeepRunning()) {
    Arena arena;
    benchmark::DoNotOptimize(with_defaults(arena, sample.deployment.root, resource, schema, kDefaultMinor));
  }
}

BENCHMARK(time_defaults);

}  // namespace
}  // namespace kfast
