#pragma once

#include "kfast/validate.h"
#include "manifest/reader.h"
#include "schema/known_kinds.h"
#include "validate/release.h"

namespace kfast {

/// Fills `known` from the version and `--schemas`, and gives the release whose rules apply.
Result<Release> load_release(const ValidateOptions& options, KnownKinds& known);

/// The objects of `--given`, and those that `schemas export --admission` left in the folder of `--schemas`.
/// The CRDs among them outrank those of `--crds`.
Result<Manifests> load_given(const ValidateOptions& options);

// For the files and folders of a flag that names no input. Documents that are no objects are passed over, and
// a syntax error is a failure.
Result<std::vector<InputFile>> expand_side_input(std::string_view flag,
                                                 const std::vector<std::string>& paths);
Result<Manifests> read_side_input(std::string_view flag, std::vector<InputFile> files);
Result<> check_side_input(std::string_view flag, std::span<const Batch::Remark> remarks);

}  // namespace kfast
