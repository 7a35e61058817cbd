#pragma once

#include "validate/rules.h"

namespace kfast::rules {

/// A NodeSelectorTerm. With `checks_values` its values must be fit for labels.
void check_node_selector_term(const Field& term, bool checks_values);

/// A NodeSelector, if it is set.
void check_node_selector(const Field& selector, const Subject& owner);

}  // namespace kfast::rules
