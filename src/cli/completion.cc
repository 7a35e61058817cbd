#include <algorithm>
#include <set>

#include "base/text.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace kfast::cli {
namespace {

std::string choices_of(const Flag& flag) {
  return contains(flag.value, "|") ? join(split(flag.value, '|'), " ") : "";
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
  std::ranges::stable_partition(sorted, [](const Usage* usage) { return contains(usage->name, " "); });
  return sorted;
}

std::string zsh_flag(const Flag& flag) {
  std::string help(flag.help);
  replace_all(help, "'", "'\\''");
  replace_all(help, "]", "\\]");
  const std::string choices = choices_of(flag);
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

}  // namespace

std::string bash_completion(std::span<const Usage> usages) {
  std::string cases;
  for (const Usage* usage : longest_first(usages)) {
    std::string flags = "--help";
    std::string values;
    for (const Flag& flag : offered_flags(*usage)) {
      flags += fmt::format(" --{}", flag.name);
      if (flag.value.empty()) continue;
      std::string patterns = fmt::format("--{}=", flag.name);
      if (flag.takes_next_word())
        patterns +=
            fmt::format("|--{}{}", flag.name, flag.letter == 0 ? "" : fmt::format("|-{}", flag.letter));
      if (!choices_of(flag).empty())
        values += fmt::format("        {}) words='{}' ;;\n", patterns, choices_of(flag));
    }
    cases += fmt::format(
        "    *' {} '*)\n      [[ $word == -* ]] && words='{}'\n      case $before in\n{}      esac ;;\n",
        usage->name, flags, values);
  }
  std::string verbs;
  for (const std::string all = words_after("", usages); const std::string_view verb : split(all, ' ')) {
    const std::string next = words_after(verb, usages);
    if (!next.empty())
      verbs += fmt::format("  [[ $before == {} && $word != -* ]] && words='{}'\n", verb, next);
  }
  return fmt::format(
      "_kfast() {{\n  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=\n"
      "  # bash splits --flag=value into three words.\n"
      "  if [[ $word == = ]]; then word= before+==; elif [[ $before == = ]]; then "
      "before=${{COMP_WORDS[COMP_CWORD - 2]}}=; fi\n"
      "  case \" ${{COMP_WORDS[*]:1:COMP_CWORD-1}} \" in\n{}    *) words='{}' ;;\n  esac\n{}"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}}\ncomplete -o default -F _kfast "
      "kfast kubectl-fast\n",
      cases, words_after("", usages), verbs);
}

std::string zsh_completion(std::span<const Usage> usages) {
  std::string cases;
  for (const Usage* usage : longest_first(usages)) {
    const std::size_t count = split(usage->name, ' ').size();
    cases += fmt::format("  '{} '*)\n    shift {} words; (( CURRENT -= {} ))\n    _arguments", usage->name,
                         count, count);
    for (const Flag& flag : offered_flags(*usage)) cases += zsh_flag(flag);
    const std::string next = words_after(usage->name, usages);
    cases += !next.empty()                 ? fmt::format(" '1::command:({})'", next)
             : usage->arguments != nullptr ? " '*:path:_files'"
                                           : " '--help'";
    cases += " ;;\n";
  }
  for (const std::string all = words_after("", usages); const std::string_view verb : split(all, ' ')) {
    if (std::ranges::count(usages, verb, &Usage::name) == 0)
      cases += fmt::format("  '{} '*) compadd {} ;;\n", verb, words_after(verb, usages));
  }
  return fmt::format(
      "#compdef kfast kubectl-fast\n\ncase \"${{words[2,CURRENT-1]}} \" in\n{}  *) compadd {} ;;\nesac\n",
      cases, words_after("", usages));
}

}  // namespace kfast::cli
