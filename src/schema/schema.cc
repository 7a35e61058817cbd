#include "schema/schema.h"

#include <bit>

namespace kfast {

Properties::Properties(std::vector<Property> properties) : all_(std::move(properties)) {
  if (all_.empty()) return;
  slots_.resize(std::bit_ceil(4 * all_.size()));
  for (const Property& property : all_) {
    if (property.name.empty()) continue;
    std::size_t slot = first_slot(property.name);
    while (slots_[slot & (slots_.size() - 1)] != nullptr) ++slot;
    slots_[slot & (slots_.size() - 1)] = &property;
  }
}

}  // namespace kfast
