#pragma once

#include "validate/checks.h"

namespace kfast::rules::cluster {

/// Letters, digits and `_`, with no digit first.
bool is_identifier(std::string_view text);

/// The item of a short list that has this `name`, if any.
Value item_named(Value list, std::string_view name);

/// A list that must have an item, and in which `*` must stand alone.
void require_list_or_wildcard(const Field& list);

/// The Service behind a webhook or an extension API server.
void check_service_reference(const Field& service);

/// How to reach a webhook, and the versions of the review that it takes. A CRD's conversion has both too.
void check_client_config(const Field& config);
void check_review_versions(const Field& versions);

}  // namespace kfast::rules::cluster
