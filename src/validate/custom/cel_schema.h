#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "cel/program.h"

// How a CRD's schema looks to its rules.
namespace kfast {

constexpr std::string_view kCelRulesKey = "x-kubernetes-validations";

/// The server bounds what a schema leaves unbounded by the size of a request.
constexpr std::uint64_t kMaxRequestBytes = 3 << 20;

/// Whether the schema, or one for a value below it, has rules.
bool has_cel_rules(Value schema);

/// The type of `self` at the root of a resource, and through it of every value below. The minor version
/// of the server matters only to the sizes.
const cel::Type* cel_type_of_resource(Value schema, cel::Types& types, int minor = INT32_MAX);

/// The same for a value below the root, by its own schema alone.
const cel::Type* cel_type_of_field(Value schema, cel::Types& types, int minor);

/// Compiles a rule or its `messageExpression`, with `self` and `oldSelf` as variables 0 and 1.
cel::Compiled<cel::Program> compile_for_rule(std::string_view source, Value rule, const cel::Type* self,
                                             cel::Types& types, int minor = INT32_MAX);

/// The keys in a `fieldPath` such as `.tls['secret.name']`, each of which `schema` must allow.
Result<std::vector<std::string>> parse_field_path(std::string_view path, Value schema);

}  // namespace kfast
