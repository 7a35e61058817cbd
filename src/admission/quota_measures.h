#pragma once

#include <cstdint>
#include <string_view>

#include "admission/request.h"
#include "base/quantity.h"

namespace kfast::admission {

/// What a name in a quota's `hard` stands for.
struct Measure {
  enum class Sort : std::uint8_t {
    objects,
    running_pods,
    pod_requests,
    pod_limits,
    claims_of_class,
    storage,
    node_ports,
    load_balancers,
    devices,
  };

  /// Refers to `name`.
  static Measure of(std::string_view name);

  [[nodiscard]] bool concerns(const Resource& resource) const {
    return resource.plural == plural && resource.group == group;
  }
  /// How much an object uses that it concerns. Status comes from `request.old`: a write cannot set it.
  [[nodiscard]] Quantity amount_of(const Request& request, Value object) const;

  Sort sort = Sort::objects;
  std::string_view plural;  ///< Empty for a name that the server never counts.
  std::string_view group;
  std::string_view subject;  ///< A Pod's resource, or the name of a class.
};

}  // namespace kfast::admission
