#pragma once

#include "report/output.h"
#include "review/review.h"

namespace kfast {

/// One object, to which fields may be added within its `formatVersion`.
void print_review_as_json(Output& output, const review::Review& review);

}  // namespace kfast
