#pragma once

#include "validate/checks.h"

namespace kfast::rules {

void check_labels(const Field& labels);
void check_annotations(const Field& annotations);

/// A LabelSelector: `matchLabels` and `matchExpressions`.
void check_label_selector(const Field& selector);

/// Whether a LabelSelector that passed its check selects these labels.
bool selects(Value selector, Value labels);

/// The metadata of a whole object.
void check_metadata(const Field& metadata, const TextRule& name_rule, bool is_namespaced);

}  // namespace kfast::rules
