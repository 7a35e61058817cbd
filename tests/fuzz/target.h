#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

// Each file in targets/ is a program that defines fuzz(). It runs under libFuzzer, or under the seeded
// driver in CI. Both start from the inputs in testdata/fuzz/NAME/.
namespace kfast {

void fuzz(std::string_view input);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace kfast
