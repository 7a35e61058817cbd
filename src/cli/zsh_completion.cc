#include <algorithm>

#include "base/text.h"
#include "cli/completion_words.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace kfast::cli {
namespace {

std::string zsh_flag(const Flag& flag) {
  std::string help(flag.help);
  replace_all(help, "'", "'\\''");
  replace_all(help, "]", "\\]");
  const std::string choices = choices_in(flag.value);
  const std::string action = !choices.empty()       ? "(" + choices + ")"
                             : flag.value == "FILE" ? "_files"
                             : flag.value == "DIR"  ? "_files -/"
                                                    : " ";
  const std::string value =
      flag.value.empty() ? "" : fmt::format("{}value:{}", flag.takes_next_word() ? ":" : "::", action);
  const std::string_view joint = flag.value.empty() ? "" : flag.takes_next_word() ? "=" : "=-";
  std::string specs = fmt::format(" \\\n      '*--{}{}[{}]{}'", flag.name, joint, help, value);
  return flag.letter == 0 ? specs
                          : specs + fmt::format(" '*-{}{}[{}]{}'", flag.letter, flag.value.empty() ? "" : "+",
                                                help, value);
}

std::string zsh_case(const Usage& usage, std::span<const Usage> usages) {
  std::string specs = "'--help[Show help]'";
  for (const Flag& flag : offered_flags(usage)) specs += zsh_flag(flag);
  const std::string next = words_after(usage.name, usages) + choices_in(usage.arguments_name);
  if (!next.empty()) {
    specs += fmt::format(" '1::word:({})'", next);
  } else if (usage.arguments != nullptr) {
    specs += " '*:path:_files'";
  }
  // _arguments takes the first word for the program's name.
  return fmt::format(R"(    '{0} '*)
      shift $((verb - 2 + {1})) words; ((CURRENT -= verb - 2 + {1}))
      _arguments -s {2} ;;
)",
                     usage.name, split(usage.name, ' ').size(), specs);
}

// `verb` is the index of the first word that names a command: flags may come before it.
constexpr std::string_view kZshScript = R"(#compdef kfast kubectl-fast

_kfast() {{
  local -a verbs=({0})
  local verb=2
  while ((verb < CURRENT && !${{verbs[(Ie)$words[verb]]}})); do ((verb += 1)); done
  case "${{words[verb,CURRENT-1]}} " in
{1}    ' ') compadd -a verbs ;;
  esac
}}

# The file may be found through fpath, or be sourced.
if [[ $funcstack[1] == _kfast ]]; then _kfast; else compdef _kfast kfast kubectl-fast; fi
)";

}  // namespace

std::string zsh_completion(std::span<const Usage> usages) {
  std::string cases;
  for (const Usage* usage : longest_first(usages)) cases += zsh_case(*usage, usages);
  for (const auto& [verb, next] : continued_verbs(usages)) {
    if (std::ranges::count(usages, verb, &Usage::name) == 0)
      cases += fmt::format("    '{} ') compadd {} ;;\n", verb, next);
  }
  return fmt::format(kZshScript, words_after("", usages), cases);
}

}  // namespace kfast::cli
