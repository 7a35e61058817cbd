#pragma once

#include "schema/schema.h"
#include "validate/rules.h"

// The rules for a version's `openAPIV3Schema`.
namespace kfast::rules::crd {

/// All but those for CEL. Says whether the schema passed.
bool check_schema(const Field& root, const Subject& crd);

/// With `status` as a subresource, the root may say nothing that ties it to the other fields.
void check_root_beside_status(const Field& root);

/// The first step of `check_schema`: the types of keywords, where the API's own schema is silent.
/// `props` is that schema, JSONSchemaProps.
bool check_keyword_types(const Field& schema, const Schema& props);

/// The second: the schema must be structural, that is give each value one type, outside all alternatives.
void check_structure(const Field& root, const Schema& compiled);

/// The third: each default must fit the schema that it stands in.
void check_defaults(const Field& root, const Schema& compiled, const Schema& object_meta, int minor);

/// The `x-kubernetes-` keywords for lists and maps in one schema.
void check_collection_keywords(const Field& schema);

/// Whether the server tells this value of a keyword from none.
bool is_given(std::string_view keyword, Value value);

/// What an update of a CRD replaces.
struct LiveCrd {
  Value object;
  bool has_same_schema = false;  ///< For the version in question.
};

/// Reports what a server of version 1.`minor` would refuse in the rules of a CRD's `openAPIV3Schema`: all
/// their fields, their syntax and types, and their estimated cost.
void check_cel_declarations(const Field& schema, int minor, const LiveCrd& live = {});

}  // namespace kfast::rules::crd
