#pragma once

#include "validate/custom/earlier.h"
#include "validate/field.h"

namespace kfast::custom {

/// How well a value fits its schema, from best to worst.
enum class Fit : std::uint8_t {
  fits,
  flawed,
  /// A wrong type, a missing field or the like, after which the server runs no rules in CEL.
  misshapen,
};

/// Holds a value, which has its defaults, to every OpenAPI keyword in its schema.
Fit check_keywords(const Field& field, const Schema& schema, int minor, const Earlier& earlier = {});

/// The same for a `default` in a CRD, with which the server is less strict about types.
Fit check_keywords_of_default(const Field& field, const Schema& schema, int minor);

}  // namespace kfast::custom
