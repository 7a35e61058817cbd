#pragma once

#include "defaults/shape.h"
#include "validate/field.h"

namespace kfast::custom {

/// What the server refuses while it reads a custom resource: unknown fields, and wrong types in the
/// `apiVersion`, `kind` and `metadata` of the resources within. Says whether those types are right.
/// `unknown_metadata` is how grave an unknown field is in such metadata.
bool check_decoding(const Field& field, const Shape& shape, const Schema& object_meta,
                    Severity unknown_metadata = Severity::error);

}  // namespace kfast::custom
