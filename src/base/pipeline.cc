#include "base/pipeline.h"

#include <sched.h>

#include <algorithm>

namespace kfast {

unsigned usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return std::clamp(CPU_COUNT(&cores), 1, 8);
}

}  // namespace kfast
