#pragma once

#include <functional>
#include <optional>
#include <span>

#include "cli/command.h"

namespace kfast::cli {

bool is_flag_word(std::string_view word);
/// Whether, for any of the commands, the word is a flag whose value is the next word.
bool swallows_next_word(std::string_view word, std::span<const Usage> usages);

/// Stores the arguments through the usage's flags, and then the defaults of kuberc for those not given.
/// False if they ask for help instead.
Result<bool> parse_arguments(const std::vector<std::string>& arguments, const Usage& usage,
                             const std::function<void(const std::string&)>& warn);

}  // namespace kfast::cli
