#pragma once

#include <string>
#include <vector>

#include "admission/request.h"

namespace kfast::admission {

/// A binding's `paramRef` with its policy's `paramKind`. It refers to the Settings.
struct ParameterReference {
  std::string_view api_version;
  GroupKind kind;
  /// If empty and the kind is namespaced, the namespace of each object that is judged.
  std::string_view namespace_name;
  std::string_view name;  ///< Empty if the selector chooses.
  Value selector;
};

/// Those of all validating and mutating policies that have a binding. One may be listed several times.
std::vector<ParameterReference> parameter_references(const Settings& settings);

/// What a binding gives its policy for one request.
struct Parameters {
  /// The policy runs once for each. It runs once with an absent value if it takes no parameter.
  std::vector<Value> values;
  std::string failure;  ///< The server finds the binding at fault, and `failurePolicy` decides.
  std::string doubt;    ///< Why the parameters are not known.
};

Parameters find_parameters(const Settings& settings, const Request& request, Value param_kind,
                           Value param_ref);

}  // namespace kfast::admission
