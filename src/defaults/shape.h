#pragma once

#include <optional>

#include "schema/cache.h"

namespace kfast::custom {

/// The schema if the CRD's author wrote it, else null. In what a server publishes, a reference to
/// ObjectMeta stands in place of whatever the author said about `metadata`.
inline const Schema* authored(const Schema* schema) {
  return schema != nullptr && schema->name.empty() ? schema : nullptr;
}

/// Whether every resource has this key, whatever its schema says.
constexpr bool is_resource_key(std::string_view key) {
  return key == "apiVersion" || key == "kind" || key == "metadata";
}

/// What the server keeps of the value at one place in a custom resource.
struct Shape {
  const Schema* schema = nullptr;
  bool keeps_unknown = false;  ///< Keys that the schema does not name stay.
  bool keeps_all = false;      ///< They stay at any depth.
  bool is_resource = false;

  static Shape of(const Schema* schema) {
    if (schema == nullptr) return {};
    if (authored(schema) == nullptr) return {.keeps_unknown = true, .keeps_all = true};
    return {schema, schema->preserves_unknown_fields, false, schema->is_embedded_resource};
  }

  static Shape of_kind(const KindSchema& kind) {
    // For a CRD from before pruning a server publishes no fields at all, not even `kind`.
    const bool is_schemaless =
        kind.crd_version.exists() ? !kind.root->definition.is_map() : kind.root->properties.empty();
    return {kind.root, kind.root->preserves_unknown_fields || is_schemaless, false, true};
  }

  /// Whether the value passes as it is.
  [[nodiscard]] bool is_opaque() const { return schema == nullptr && keeps_unknown; }

  /// Nothing if the server drops the key.
  [[nodiscard]] std::optional<Shape> member(std::string_view key) const {
    const Schema* child = schema == nullptr ? nullptr : schema->child(key);
    if (keeps_all || (is_resource && is_resource_key(key))) return Shape{authored(child), true, true};
    if (child != nullptr) return of(child);
    // Such a key is not pruned but refused.
    if (schema != nullptr && schema->constraints != nullptr && schema->constraints->forbids_other_keys)
      return Shape();
    return keeps_unknown ? std::optional(Shape{.keeps_unknown = true}) : std::nullopt;
  }

  [[nodiscard]] Shape item() const {
    Shape shape = of(schema == nullptr ? nullptr : schema->items);
    shape.keeps_unknown = shape.keeps_unknown || keeps_unknown;
    shape.keeps_all = shape.keeps_all || keeps_all;
    return shape;
  }
};

}  // namespace kfast::custom
