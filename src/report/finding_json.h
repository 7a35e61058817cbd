#pragma once

#include "kfast/finding.h"
#include "value/edit.h"

namespace kfast {

/// The members that stand for a location in every JSON format of ours. They refer to `location`.
MapBuilder location_json(const Location& location);

/// The same for a whole finding.
Value finding_json(Arena& arena, const Finding& finding);

/// The overlay and the Helm template, where the finding has them.
void add_origin(MapBuilder& json, const Finding& finding);

}  // namespace kfast
