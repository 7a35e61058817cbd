#pragma once

#include "kfast/validate.h"
#include "manifest/reader.h"
#include "schema/known_kinds.h"
#include "validate/release.h"

namespace kfast {

/// Fills `known` from the version, `--schemas` and `--crds`, and gives the release whose rules apply.
Result<Release> load_kinds(const ValidateOptions& options, KnownKinds& known);

/// The objects of `--given`, and those that `schemas export --admission` left in the folder of `--schemas`.
/// The CRDs among them are added to `known`.
Result<Manifests> load_given(const ValidateOptions& options, KnownKinds& known);

/// The objects in the files and folders of a flag that names no input. Other documents among them are passed
/// over, and a syntax error is a failure.
Result<Manifests> read_side_input(std::string_view flag, const std::vector<std::string>& paths);

}  // namespace kfast
