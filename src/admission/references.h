#pragma once

#include <functional>

#include "admission/settings.h"
#include "validate/field.h"

// What must exist before a Pod can start, or a claim be bound.
namespace kfast::admission {

struct Reference {
  GroupKind kind;
  std::string_view name;
  std::string_view key;  ///< Of a ConfigMap or Secret; empty if the object alone is needed.
  Field field;

  /// Where it is looked up, for an object in this namespace.
  [[nodiscard]] std::string_view scope(std::string_view namespace_name) const {
    return kind.group.empty() ? namespace_name : std::string_view();
  }
};

/// Those of a Pod, a workload or a claim that are not optional.
void for_each_reference(GroupKind kind, const Field& object,
                        const std::function<void(const Reference&)>& visit);

/// Calls `visit` for each key of a ConfigMap or Secret. False, with no call, if something else fills it in.
bool for_each_key(Value object, const std::function<void(std::string_view)>& visit);

/// Whether an object that is known lacks the key, in all of its versions.
bool lacks_key(const Settings& settings, std::string_view namespace_name, const Reference& reference);

/// Reports as errors the keys that are known to be missing, and the objects, where the settings are complete.
void check_references(const Settings& settings, GroupKind kind, std::string_view namespace_name,
                      const Field& object);

}  // namespace kfast::admission
