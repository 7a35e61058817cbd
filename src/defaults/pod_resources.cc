#include "defaults/pod_resources.h"

#include <algorithm>

#include "value/quantities.h"

namespace kfast {

std::optional<Quantity> amount_in(Value amounts, std::string_view resource) {
  const Value amount = amounts[resource];
  return amount.exists() ? std::optional(quantity_or_zero(amount)) : std::nullopt;
}

std::optional<Quantity> containers_peak(Value spec, std::string_view side, std::string_view resource,
                                        std::optional<Quantity> fallback) {
  bool is_named = fallback.has_value();
  const auto amount_of = [&](Value container) {
    const std::optional<Quantity> own = amount_in(container["resources"][side], resource);
    is_named = is_named || own.has_value();
    return own.value_or(fallback.value_or(Quantity()));
  };
  // A sum keeps the notation of its first term.
  Quantity running;
  Quantity peak;
  for (const Value container : spec["initContainers"].items()) {
    const Quantity with_sidecars = amount_of(container) + running;
    peak = std::max(peak, with_sidecars);
    if (container["restartPolicy"].text() == "Always") running = with_sidecars;
  }
  for (const Value container : spec["containers"].items()) running = amount_of(container) + running;
  return is_named ? std::optional(std::max(peak, running)) : std::nullopt;
}

}  // namespace kfast
