#include "schema/schema.h"

#include <bit>

namespace kfast {

Properties::Properties(std::vector<Property> properties) : all_(std::move(properties)) {
  if (all_.empty()) return;
  slots_.resize(std::bit_ceil(std::max(4 * all_.size(), std::min(16 * all_.size(), kOrdinarySlots))));
  for (const Property& property : all_) {
    std::size_t slot = first_slot(property.name);
    while (slots_[slot & (slots_.size() - 1)] != nullptr) ++slot;
    slots_[slot & (slots_.size() - 1)] = &property;
  }
}

std::string_view describe(Schema::Type type) {
  constexpr std::string_view kNames[] = {"any value", "a boolean", "an integer", "a number",
                                         "a string",  "a list",    "a map",      "an integer or a string",
                                         "a quantity"};
  return kNames[static_cast<std::size_t>(type)];
}

}  // namespace kfast
