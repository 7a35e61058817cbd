#pragma once

#include <span>

#include "validate/rules.h"

// CustomResourceDefinitions themselves.
namespace kfast::rules::crd {

std::span<const KindRules> kinds();

void check_definition(const Subject& crd);
void check_definition_update(const Subject& crd);

/// `spec.versions`, with all that is in them.
void check_versions(const Subject& crd);

}  // namespace kfast::rules::crd
