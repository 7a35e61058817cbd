#pragma once

#include "schema/schema.h"
#include "validate/checks.h"

// The two checks that Kubernetes adds to OpenAPI, besides rules in CEL. Both look at any depth.
namespace kfast::custom {

/// Lists of type set have no item twice, and lists of type map no key.
void check_list_types(const Field& field, const Schema& schema);

/// Each embedded resource has an `apiVersion`, a `kind` and sound metadata, whose types must be right.
/// With `is_resource`, the field is one itself, whatever its schema says.
void check_embedded_resources(const Field& field, const Schema& schema, bool is_resource = false);

/// The same under a schema that a server has published. That leaves out any default for `apiVersion` and
/// `kind`, so the lack of one is only a warning.
void check_published_embeddings(const Field& field, const Schema& schema);

/// One of those three fields.
void check_embedded_field(std::string_view key, const Field& field);

}  // namespace kfast::custom
