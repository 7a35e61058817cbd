#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace kfast::cli {

constexpr std::string_view kTagline =
    "apply and validate Kubernetes manifests, as fast as the server answers";

// Both fit a terminal of this width.
std::string overview(std::span<const Usage> usages, std::size_t width);
std::string help_for(const Usage& usage, std::span<const Usage> usages, std::size_t width);

/// `-f, --filename FILE`, or `--dry-run[=none|client|server]`.
std::string synopsis_of(const Flag& flag);

/// The flags that the command has, as opposed to those that it only knows to refuse.
std::vector<Flag> offered_flags(const Usage& usage);

}  // namespace kfast::cli
