#pragma once

#include <optional>
#include <span>

#include "cli/command.h"

namespace kfast::cli {

/// Takes the verb out of the arguments, wherever it stands among the flags, and gives its index in
/// `usages`. Nothing if there is no verb at all.
Result<std::optional<std::size_t>> take_verb(std::vector<std::string>& arguments,
                                             std::span<const Usage> usages);

}  // namespace kfast::cli
