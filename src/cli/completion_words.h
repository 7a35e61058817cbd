#pragma once

#include <map>
#include <span>

#include "cli/command.h"

// What the completion scripts offer, whatever the shell.
namespace kfast::cli {

/// The words of a placeholder such as `text|json`, or nothing for one such as `FILE`.
std::string choices_in(std::string_view placeholder);
/// The words that may follow `verb`, or start a command if it is empty.
std::string words_after(std::string_view verb, std::span<const Usage> usages);
/// Commands of two words first, so that `apply` does not hide them.
std::vector<const Usage*> longest_first(std::span<const Usage> usages);
/// The first words that some command continues, such as `schemas`, each with what may follow it.
std::map<std::string_view, std::string> continued_verbs(std::span<const Usage> usages);

}  // namespace kfast::cli
