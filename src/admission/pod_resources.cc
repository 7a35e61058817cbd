#include "admission/pod_resources.h"

#include "defaults/spelling.h"
#include "validate/gates.h"

namespace kfast::admission {

std::string amount_text(Quantity amount) {
  Arena arena(64);
  return std::string(defaults::spelled_quantity(arena, amount).text());
}

Value pod_level_resources(Value spec, const Release& release) {
  return release.on[Gate("PodLevelResources").index()] ? spec["resources"] : Value();
}

}  // namespace kfast::admission
