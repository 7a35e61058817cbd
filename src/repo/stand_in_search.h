#pragma once

#include "repo/unknown_values.h"
#include "validate/judge.h"

namespace kfast::repo {

/// A rule about one field can fail for the stand-in of another, as when a limit is unknown and its request is
/// not. This tries other stand-ins, and keeps each that removes a finding and adds none.
void improve_stand_ins(UnknownValues& unknowns, const Object& object, const Judge& judge);

}  // namespace kfast::repo
