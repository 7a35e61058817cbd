#include "bench/sample.h"
#include "validate/judge.h"

namespace kfast {
namespace {

void time_validating(benchmark::State& state) {
  Sample sample;
  const Judge judge(*sample.known.resources.find("apps/v1", "Deployment"),
                    *sample.known.schemas.find("apps/v1", "Deployment"), Release());
  while (state.KeepRunning()) {
    if (!judge.check(sample.deployment, sample.deployment.root).empty())
      state.SkipWithError("the sample is invalid");
  }
}

BENCHMARK(time_validating);

}  // namespace
}  // namespace kfast
