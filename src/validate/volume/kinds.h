#pragma once

#include <span>

#include "validate/rules.h"

// Persistent volumes, the claims on them, and the sources that they share with pods.
namespace kfast::rules::volume {

std::span<const KindRules> kinds();

void check_persistent_volume(const Subject& volume);
void check_persistent_volume_update(const Subject& volume);

void check_claim(const Subject& claim);
void check_claim_update(const Subject& claim);

/// The spec of a claim that a pod or a StatefulSet would make.
void check_claim_template_spec(const Field& spec, const Subject& owner);

}  // namespace kfast::rules::volume
