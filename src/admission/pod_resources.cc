#include "admission/pod_resources.h"

#include <fmt/core.h>

#include "validate/gates.h"
#include "value/quantities.h"

namespace kfast::admission {

std::string amount_text(Quantity amount) {
  if (!amount.is_whole()) return fmt::format("{}m", amount.millis());
  const bool is_binary = amount.notation() == Quantity::Notation::binary;
  const std::int64_t step = is_binary ? 1024 : 1000;
  std::int64_t units = amount.units();
  std::size_t steps = 0;
  for (; units != 0 && units % step == 0; units /= step) ++steps;
  if (steps == 0) return fmt::format("{}", units);
  return is_binary ? fmt::format("{}{}i", units, " KMGTPE"[steps])
                   : fmt::format("{}{}", units, " kMGTPE"[steps]);
}

Value pod_level_resources(Value spec, const Release& release) {
  return release.on[Gate("PodLevelResources").index()] ? spec["resources"] : Value();
}

}  // namespace kfast::admission
