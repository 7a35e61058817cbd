#include "repo/admission_doubt.h"

#include "base/text.h"
#include "schema/resource.h"

namespace kfast::repo {
namespace {

struct Dependence {
  std::string_view kind;  // Empty for any.
  std::string_view part_of_path;
  Rule rule;
  bool reaches_others;
};

// A finding at the unknown field itself needs no entry.
constexpr Dependence kDependences[] = {
    {"", "", Rule::admission_policy, false},
    {"", "securityContext", Rule::pod_security, false},
    {"", ".host", Rule::pod_security, false},
    {"", ".resources", Rule::limit_range, false},
    {"", ".resources", Rule::resource_quota, true},
    {"", "spec.replicas", Rule::resource_quota, true},
    {"", ".parallelism", Rule::resource_quota, true},
    {"", "ClassName", Rule::resource_quota, true},
    {"", "KeyRef.", Rule::missing_reference, false},
    {"", ".optional", Rule::missing_reference, false},
    {"Service", "spec.type", Rule::resource_quota, true},
    {"Namespace", "pod-security.kubernetes.io/", Rule::pod_security, true},
    {"Namespace", "labels", Rule::admission_policy, true},
    {"LimitRange", "spec", Rule::limit_range, true},
    {"LimitRange", "spec", Rule::resource_quota, true},
    {"ResourceQuota", "spec", Rule::resource_quota, true},
};

}  // namespace

AdmissionDoubt admission_doubt(const Object& object, const UnknownValues& unknowns) {
  AdmissionDoubt doubt;
  // A policy, or what may be its parameter.
  const bool may_steer_policy = object.group() == "admissionregistration.k8s.io" ||
                                object.is("", "ConfigMap") || !is_builtin_group(object.group());
  for (const Unknown& unknown : unknowns.all) {
    if (may_steer_policy) doubt.for_its_set.insert(id_of(Rule::admission_policy));
    if (!unknown.stand_in.exists() && is_one_of(object.kind, {"ConfigMap", "Secret"}))
      doubt.for_its_set.insert(id_of(Rule::missing_reference));
    for (const auto& [kind, part, rule, reaches_others] : kDependences) {
      if ((kind.empty() || kind == object.kind) && contains(unknown.path, part))
        (reaches_others ? doubt.for_its_set : doubt.for_itself).insert(id_of(rule));
    }
  }
  return doubt;
}

}  // namespace kfast::repo
