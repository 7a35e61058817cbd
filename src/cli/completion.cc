#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace kfast::cli {
namespace {

// The words of a placeholder such as `text|json`, or nothing for one such as `FILE`.
std::string choices_in(std::string_view placeholder) {
  return contains(placeholder, "|") ? join(split(placeholder, '|'), " ") : "";
}

// The words that may follow `verb`, or start a command if it is empty.
std::string words_after(std::string_view verb, std::span<const Usage> usages) {
  std::set<std::string_view> words;
  for (const Usage& usage : usages) {
    const auto [first, second] = cut(usage.name, ' ');
    if (verb.empty() || (verb == first && !second.empty())) words.insert(verb.empty() ? first : second);
  }
  return join(words, " ");
}

// Commands of two words first, so that `apply` does not hide them.
std::vector<const Usage*> longest_first(std::span<const Usage> usages) {
  std::vector<const Usage*> sorted;
  for (const Usage& usage : usages) sorted.push_back(&usage);
  std::stable_partition(sorted.begin(), sorted.end(),
                        [](const Usage* usage) { return contains(usage->name, " "); });
  return sorted;
}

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

// The first words that some command continues, such as `schemas`, each with what may follow it.
std::map<std::string_view, std::string> continued_verbs(std::span<const Usage> usages) {
  std::map<std::string_view, std::string> verbs;
  for (const Usage& usage : usages) {
    const auto [first, second] = cut(usage.name, ' ');
    if (!second.empty()) verbs[first] = words_after(first, usages);
  }
  return verbs;
}

std::string bash_case(const Usage& usage) {
  std::string flags = "--help";
  std::string values;
  for (const Flag& flag : offered_flags(usage)) {
    flags += fmt::format(" --{}", flag.name);
    const std::string choices = choices_in(flag.value);
    if (choices.empty()) continue;
    std::string patterns = fmt::format("--{}=", flag.name);
    if (flag.takes_next_word()) patterns += fmt::format("|--{}", flag.name);
    if (flag.takes_next_word() && flag.letter != 0) patterns += fmt::format("|-{}", flag.letter);
    values += fmt::format("        {}) offer='{}' ;;\n", patterns, choices);
  }
  return fmt::format(R"(    '{} '*)
      offer='{}'
      [[ $word == -* ]] && offer='{}'
      case $before in
{}      esac ;;
)",
                     usage.name, choices_in(usage.arguments_name), flags, values);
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

// In both scripts, `verb` is the index of the first word that names a command: flags may come before it.
constexpr std::string_view kBashScript = R"(_kfast() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} verb=1 offer=
  # bash splits --flag=value into three words.
  if [[ $word == = ]]; then
    word='' before+='='
  elif [[ $before == = ]]; then
    before=${{COMP_WORDS[COMP_CWORD - 2]}}=
  fi
  while ((verb < COMP_CWORD)) && [[ ' {0} ' != *" ${{COMP_WORDS[verb]}} "* ]]; do ((verb += 1)); done
  local typed="${{COMP_WORDS[*]:verb:COMP_CWORD-verb}} "
  case $typed in
{1}    ' ') [[ $before == -* ]] || offer='{0} --help' ;;
  esac
{2}  COMPREPLY=($(compgen -W "$offer" -- "$word"))
}}
complete -o default -F _kfast kfast kubectl-fast
)";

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

std::string bash_completion(std::span<const Usage> usages) {
  std::string cases;
  for (const Usage* usage : longest_first(usages)) cases += bash_case(*usage);
  std::string second_words;
  for (const auto& [verb, next] : continued_verbs(usages))
    second_words += fmt::format("  [[ $typed == '{} ' && $word != -* ]] && offer='{}'\n", verb, next);
  return fmt::format(kBashScript, words_after("", usages), cases, second_words);
}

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
