#include "validate/rules.h"

#include <span>
#include <vector>

#include "validate/cluster/kinds.h"
#include "validate/config/kinds.h"
#include "validate/crd/kinds.h"
#include "validate/network/kinds.h"
#include "validate/volume/kinds.h"
#include "validate/workload/kinds.h"

namespace kfast::rules {

const KindRules* find_rules(std::string_view group, std::string_view kind) {
  const std::vector<std::span<const KindRules>> families = {
      cluster::kinds(), config::kinds(), crd::kinds(), network::kinds(), volume::kinds(), workload::kinds(),
  };
  for (const std::span<const KindRules> family : families) {
    for (const KindRules& rules : family) {
      if (rules.kind == kind && rules.group == group) return &rules;
    }
  }
  return nullptr;
}

}  // namespace kfast::rules
