#include "validate/volume/kinds.h"

#include "validate/gated_fields.h"

namespace kfast::rules::volume {

std::span<const KindRules> kinds() {
  static constexpr KindRules kKinds[] = {
      {"", "PersistentVolume", kDnsSubdomain, check_persistent_volume, check_persistent_volume_update,
       gates_in_use},
      {"", "PersistentVolumeClaim", kDnsSubdomain, check_claim, check_claim_update, gates_in_use},
  };
  return kKinds;
}

}  // namespace kfast::rules::volume
