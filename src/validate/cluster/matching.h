#pragma once

#include "validate/checks.h"

// How webhooks and admission policies choose the requests that they see.
namespace kfast::rules::cluster {

/// A list of rules by operation, group, version, resource and, for policies, name.
void check_request_rules(const Field& rules);

/// The `matchPolicy`, `namespaceSelector` and `objectSelector` of `holder`.
void check_request_filters(const Field& holder);

}  // namespace kfast::rules::cluster
