#pragma once

#include <string>
#include <string_view>

#include "base/rule.h"
#include "base/source.h"
#include "kfast/finding.h"
#include "value/value.h"

namespace kfast {

class SecretMask;

/// A manifest that knows where it came from. It refers into its Batch.
struct Object {
  const Source* source = nullptr;
  Value root;
  std::string_view api_version;
  std::string_view kind;
  /// For an object that may be a Secret, or hold the parts of one; else null.
  const SecretMask* mask = nullptr;

  /// Empty for the core group.
  [[nodiscard]] std::string_view group() const;
  [[nodiscard]] std::string_view name() const { return root["metadata"]["name"].text(); }
  /// As the manifest has it; empty if it has none.
  [[nodiscard]] std::string_view namespace_name() const { return root["metadata"]["namespace"].text(); }
  /// Also with a misspelt kind, or if a missing `---` joined a Secret to it.
  [[nodiscard]] bool may_be_secret() const { return mask != nullptr; }
  /// Its kind, name or namespace, fit to be shown.
  [[nodiscard]] std::string_view shown(std::string_view identifier) const;
  [[nodiscard]] bool is(std::string_view api_group, std::string_view kind_name) const {
    return kind == kind_name && group() == api_group;
  }
  [[nodiscard]] bool is_crd() const { return is("apiextensions.k8s.io", "CustomResourceDefinition"); }

  /// That of its first key.
  [[nodiscard]] std::uint32_t offset() const;
  [[nodiscard]] Location location() const { return source->locate(offset()); }

  /// The offset of the field at a path such as `spec.ports[0].name` or `metadata.labels[a.b/c]`. If
  /// the manifest lacks it, that of the nearest field around it.
  [[nodiscard]] std::uint32_t offset_of(std::string_view path) const;

  /// A finding about this object, at `at` or else at `field`, with no Secret value in its text.
  [[nodiscard]] Finding finding(Severity severity, Rule rule, std::string_view field,
                                std::string_view message, std::uint32_t at = kNoOffset) const;

  /// The same with the line it is about. Only for an object whose kind is known not to be a Secret's
  /// misspelt one.
  [[nodiscard]] Finding quoting_finding(Severity severity, Rule rule, std::string_view field,
                                        std::string_view message, std::uint32_t at = kNoOffset) const;
};

/// Appends a key to a field path: `.name`, or `[a.b/c]` if it could be mistaken for a path.
void append_key(std::string& path, std::string_view key);

}  // namespace kfast
