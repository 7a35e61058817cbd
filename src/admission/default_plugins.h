#pragma once

#include "admission/request.h"
#include "validate/field.h"

// The plugins that every server runs unless it is told otherwise, apart from those with a file of their own.
namespace kfast::admission {

/// Adds what they add before any policy sees the object. A Pod gets its ServiceAccount with the token's
/// volume and mounts, its priority, the default tolerations, and what its RuntimeClass has. A claim or an
/// Ingress gets the default class, and storage objects the finalizer that protects them.
/// What depends on an object that is not known is left out. Other kinds come back as they are.
Value with_plugin_defaults(Arena& arena, const Settings& settings, const Request& request, Value object);

/// Refuses a new Pod that contradicts its PriorityClass or RuntimeClass, where that is known.
void check_pod_classes(const Settings& settings, const Request& request, const Field& object);

}  // namespace kfast::admission
