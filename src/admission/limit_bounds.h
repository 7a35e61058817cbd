#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/quantity.h"
#include "validate/release.h"
#include "value/value.h"

// The bounds of one item in a LimitRange's `spec.limits`, for one resource.
namespace kfast::admission {

/// A LimitRange has at most one item of each type.
Value limits_item(Value range, std::string_view type);

struct Amounts {
  std::optional<Quantity> request;
  std::optional<Quantity> limit;
};

enum class Bound : std::uint8_t { min, max, ratio };
constexpr Bound kBounds[] = {Bound::min, Bound::max, Bound::ratio};

/// The item's field that holds the bounds of this sort.
std::string_view key_of(Bound bound);

/// Which of the amounts breaks a bound, by its size or by being absent.
enum class Breach : std::uint8_t { none, request, limit };

Breach breach_of(Bound bound, Quantity allowed, const Amounts& amounts);

/// `defaults` stand in for what is not written.
Amounts container_amounts(Value container, std::string_view resource, const Amounts& defaults = {});
Amounts pod_amounts(Value spec, std::string_view resource, const Release& release,
                    const Amounts& defaults = {});

}  // namespace kfast::admission
