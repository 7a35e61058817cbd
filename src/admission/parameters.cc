#include "admission/parameters.h"

#include "admission/policies.h"
#include "base/result.h"
#include "base/text.h"

namespace kfast::admission {
namespace {

ParameterReference read_parameter_reference(Value param_kind, Value param_ref) {
  const std::string_view api_version = param_kind["apiVersion"].text();
  const std::string_view group = contains(api_version, "/") ? cut(api_version, '/').first : "";
  return {api_version,
          {group, param_kind["kind"].text()},
          param_ref["namespace"].text(),
          param_ref["name"].text(),
          param_ref["selector"]};
}

std::string describe_parameter(const ParameterReference& wanted, std::string_view namespace_name) {
  return fmt::format("{} {}{}{}", wanted.kind.kind,
                     wanted.name.empty() ? "with the binding's labels" : in_quotes(wanted.name),
                     namespace_name.empty() ? "" : " in the namespace ", namespace_name);
}

std::vector<Value> known_parameters(const Settings& settings, const ParameterReference& wanted,
                                    std::string_view namespace_name, Stage stage) {
  if (!wanted.name.empty()) {
    const Setting* named = settings.find(wanted.kind, namespace_name, wanted.name, stage);
    return named == nullptr ? std::vector<Value>() : std::vector{named->object};
  }
  std::vector<Value> selected;
  for (const Setting* each : settings.selected(wanted.kind, namespace_name, wanted.selector)) {
    if (each->binds(stage)) selected.push_back(each->object);
  }
  return selected;
}

}  // namespace

std::vector<ParameterReference> parameter_references(const Settings& settings) {
  std::vector<ParameterReference> references;
  for (const auto& [policy_kind, binding_kind] :
       {std::pair(kValidatingPolicy, kValidatingBinding), std::pair(kMutatingPolicy, kMutatingBinding)}) {
    std::multimap<std::string_view, Value> param_kinds;
    for (const Setting* policy : settings.all(policy_kind)) {
      if (const Value kind = policy->object["spec"]["paramKind"]; kind.is_set())
        param_kinds.emplace(policy->name(), kind);
    }
    for (const Setting* binding : settings.all(binding_kind)) {
      const Value spec = binding->object["spec"];
      if (!spec["paramRef"].is_set()) continue;
      for (auto [each, end] = param_kinds.equal_range(spec["policyName"].text()); each != end; ++each)
        references.push_back(read_parameter_reference(each->second, spec["paramRef"]));
    }
  }
  return references;
}

Parameters find_parameters(const Settings& settings, const Request& request, Value param_kind,
                           Value param_ref) {
  if (!param_kind.is_set() || !param_ref.is_set()) return {.values = {Value()}};
  const ParameterReference wanted = read_parameter_reference(param_kind, param_ref);
  std::string_view namespace_name =
      wanted.namespace_name.empty() ? request.namespace_name : wanted.namespace_name;

  // Any object of the kind shows its scope.
  if (const std::span<const Setting* const> all = settings.all(wanted.kind); all.empty()) {
    if (settings.is_complete(wanted.kind, "")) namespace_name = {};
  } else if (all[0]->namespace_name.empty()) {
    if (!wanted.namespace_name.empty())
      return {.failure = fmt::format("its binding names a namespace for a {}, which is cluster-scoped",
                                     wanted.kind.kind)};
    namespace_name = {};
  } else if (namespace_name.empty()) {
    return {.failure =
                fmt::format("neither its binding nor the object names a namespace in which to find a {}",
                            wanted.kind.kind)};
  }

  Parameters found{known_parameters(settings, wanted, namespace_name, request.stage)};
  if (!found.values.empty()) return found;
  if (!settings.is_complete(wanted.kind, namespace_name)) {
    found.doubt =
        fmt::format("its parameter, a {}, is not known", describe_parameter(wanted, namespace_name));
  } else if (param_ref["parameterNotFoundAction"].text() != "Allow") {
    found.failure =
        fmt::format("its parameter, a {}, does not exist", describe_parameter(wanted, namespace_name));
  }
  return found;
}

}  // namespace kfast::admission
