#pragma once

#include <vector>

#include "kfast/input.h"
#include "kustomize/program.h"
#include "manifest/splitter.h"

// Kustomizations as the input of a command.
namespace kfast::kustomize {

/// As `expand_paths`, with the folder of `-k` ready to be built when it is read.
Result<std::vector<InputFile>> expand_input(const Input& input);

/// Fails for a restrictor that kustomize does not know.
Result<ProgramOptions> program_options(const Input& input);

/// `folder` is what findings call the text that another program printed.
std::vector<Chunk> chunks_of(Rendering rendering, const std::string& folder);

}  // namespace kfast::kustomize
