#pragma once

#include <string>
#include <vector>

#include "kustomize/files.h"

namespace kfast::kustomize {

/// The keys and values that a generator's `envs`, `literals` and `files` give, as strings that point at their
/// line of the env file or of the kustomization. No message quotes any of it.
std::vector<Member> read_generator_input(Context& context, const std::string& folder, Value entry,
                                         bool is_secret);

}  // namespace kfast::kustomize
