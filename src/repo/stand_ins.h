#pragma once

#include <string_view>
#include <vector>

#include "repo/placeholders.h"
#include "schema/schema.h"

// Values to judge an object with, where the real ones are filled in later.
namespace kfast::repo {

/// One of the type that the schema wants. `schema` is null if it says nothing.
Value first_stand_in(Arena& arena, const Schema* schema, const Placeholders::Filled& filled);

/// Others that the real value may be, the likeliest first.
std::vector<Value> other_stand_ins(const Schema* schema);

/// False for a value that cannot come of what is written.
bool may_stand_in(Value value, const Schema* schema, const Placeholders::Filled& filled);

}  // namespace kfast::repo
