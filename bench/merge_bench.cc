#include "bench/sample.h"
#include "merge/plan.h"
#include "value/edit.h"

namespace kfast {
namespace {

void time_planning(benchmark::State& state, int replicas) {
  Sample sample;
  Arena lasting;
  const Resource& resource = *sample.known.resources.find("apps/v1", "Deployment");
  const KindSchema* schema = sample.known.schemas.find("apps/v1", "Deployment");
  const Value live = plan_object(lasting, sample.deployment.root, {}, resource, schema, {})->body;
  const Value manifest =
      with(lasting, sample.deployment.root, {"spec", "replicas"}, Value::of_integer(replicas));
  while (state.KeepRunning()) {
    Arena arena;
    benchmark::DoNotOptimize(plan_object(arena, manifest, live, resource, schema, {}));
  }
}

BENCHMARK_CAPTURE(time_planning, unchanged, 2);
BENCHMARK_CAPTURE(time_planning, patched, 3);

}  // namespace
}  // namespace kfast
