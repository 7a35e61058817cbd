#pragma once

#include <string>
#include <vector>

#include "kustomize/files.h"

namespace kfast::kustomize {

struct Kustomization {
  std::string file;  ///< Its name in findings.
  Value written;     ///< As far as it is YAML, even if it is faulty.
  Value fields;      ///< Checked against the format.

  [[nodiscard]] bool is_component() const { return fields["kind"].text() == "Component"; }
};

/// The files in a folder that kustomize would take for its kustomization. There should be one.
std::vector<LoadedFile*> kustomization_files(Files& files, const std::string& folder);

Kustomization read_kustomization(Context& context, LoadedFile& file);
/// With its `fields`. `start` is where to point if it has none.
Kustomization checked_kustomization(Context& context, Kustomization kustomization, Value start);

/// What a kustomization names, with no check of its format.
std::vector<Include> list_includes(Context& context, const std::string& folder, Value written);

}  // namespace kfast::kustomize
