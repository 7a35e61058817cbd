#include "validate/volume/kinds.h"

namespace kfast::rules::volume {

std::span<const KindRules> kinds() {
  static constexpr KindRules kKinds[] = {
      {"", "PersistentVolume", kDnsSubdomain, check_persistent_volume, check_persistent_volume_update},
      {"", "PersistentVolumeClaim", kDnsSubdomain, check_claim, check_claim_update},
  };
  return kKinds;
}

}  // namespace kfast::rules::volume
