#pragma once

#include "schema/schema.h"
#include "validate/field.h"

namespace kfast {

/// What the server checks while it decodes a built-in kind: unknown fields, types, and formats such as
/// quantities. Says whether it could decode the value; unknown fields alone do not hinder that.
/// `unknown` is how grave they are: in a few places the server drops them in silence.
bool check_types(const Field& field, const Schema& schema, Severity unknown = Severity::error);

/// With each integer of 32 bits cut to that size, as the server cuts those of a patch.
Value with_integers_cut(Arena& arena, Value value, const Schema* schema);

/// Warns of missing fields that the schema requires, except under `status`. The server does not go by
/// these lists, and takes many objects without such a field.
void check_required(const Field& object, const Schema& schema);

/// Reports `key`, which `parent` does not know, with the nearest name that it does.
void reject_unknown_field(const Field& field, std::string_view key, const Schema* parent,
                          Severity severity = Severity::error);

/// Reports a value that is not `expected`, such as "a string".
void reject_type(const Field& field, std::string_view expected);

}  // namespace kfast
