#pragma once

#include <span>
#include <string>

#include "cli/command.h"

// What a package installs beside the program, made from the commands' own definitions.
namespace kfast::cli {

std::string man_page(std::span<const Usage> usages);
std::string bash_completion(std::span<const Usage> usages);
std::string zsh_completion(std::span<const Usage> usages);

}  // namespace kfast::cli
