#pragma once

#include <compare>

#include "cel/datum.h"

namespace kfast::cel {

/// Any number, without loss.
long double widened(const Datum& number);

/// Unordered for NaN, and for values that cannot be ordered against each other.
std::partial_ordering compare(const Datum& left, const Datum& right);

/// A bool, or a failure from inside either side. The order of items does not count if `left` is a set or
/// a keyed list.
Datum equal(Workspace& workspace, const Datum& left, const Datum& right);
/// `!=`, which takes an error inside a list or map for a difference.
Datum unequal(Workspace& workspace, const Datum& left, const Datum& right);

}  // namespace kfast::cel
