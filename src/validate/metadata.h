#pragma once

#include "validate/checks.h"

namespace kfast::rules {

/// The server makes a name of so much of `generateName`, and random characters for which these stand.
constexpr std::size_t kKeptOfGenerateName = 58;
constexpr std::string_view kGeneratedEnding = "xxxxx";

void check_labels(const Field& labels);
void check_annotations(const Field& annotations);

/// A LabelSelector: `matchLabels` and `matchExpressions`.
void check_label_selector(const Field& selector);

/// Whether a LabelSelector that passed its check selects these labels.
bool selects(Value selector, Value labels);

/// Where built-in kinds differ in what they ask of metadata. The defaults are a custom resource's.
struct MetadataDemands {
  bool needs_name = true;
  bool needs_finalizer_domain = false;
  bool keeps_generation = false;  ///< The server does not overwrite it, and so judges it.
  std::string_view own_label;     ///< One whose value the server overwrites.
};

MetadataDemands builtin_metadata_demands(std::string_view group, std::string_view kind, int minor);

/// One of the server's own finalizers, or a qualified name; with `needs_domain`, one with a prefix.
void check_finalizer(const Field& finalizer, bool needs_domain);

/// The metadata of a whole object.
void check_metadata(const Field& metadata, const TextRule& name_rule, bool is_namespaced,
                    MetadataDemands demands = {});

/// What an update may not do to the `old` metadata of any kind.
void check_metadata_update(const Field& metadata, Value old);

}  // namespace kfast::rules
