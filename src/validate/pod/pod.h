#pragma once

#include "validate/comparisons.h"
#include "validate/rules.h"

// The pod spec, wherever it is embedded.
namespace kfast::rules::pod {

/// A PodTemplateSpec. `claim_templates` are a StatefulSet's, which become volumes of its pods.
void check_template(const Field& pod_template, const Subject& owner, Value claim_templates = {});

/// Only the labels and annotations of a PodTemplateSpec.
void check_template_metadata(const Field& pod_template, const Subject& owner);

// A RuntimeClass has these too.
Identity toleration_identity(Value toleration);
void check_tolerations(const Field& tolerations, bool may_compare_numbers = false);
void check_overhead(const Field& overhead);

// The shapes that hold without RelaxedEnvironmentVariableValidation and RelaxedDNSSearchValidation.
bool is_strict_env_name(std::string_view text);
bool is_search_domain(std::string_view text);

void check_pod(const Subject& subject);
void check_pod_update(const Subject& subject);

}  // namespace kfast::rules::pod
