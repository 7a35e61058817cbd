#include "base/text.h"
#include "cli/completion_words.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace kfast::cli {
namespace {

std::string bash_case(const Usage& usage) {
  std::string flags = "--help";
  std::string values;
  for (const Flag& flag : offered_flags(usage)) {
    flags += fmt::format(" --{}", flag.name);
    const std::string choices = choices_in(flag.value);
    if (is_one_of(flag.value, {"", "FILE", "DIR"})) continue;
    std::string patterns = fmt::format("--{}=", flag.name);
    if (flag.takes_next_word()) patterns += fmt::format("|--{}", flag.name);
    if (flag.takes_next_word() && flag.letter != 0) patterns += fmt::format("|-{}", flag.letter);
    values += fmt::format("        {}) offer='{}'; compopt +o default ;;\n", patterns, choices);
  }
  return fmt::format(R"(    '{} '*)
      offer='{}'
      [[ $word == -* ]] && offer='{}'
      case $before in
{}      esac ;;
)",
                     usage.name, choices_in(usage.arguments_name), flags, values);
}

// `verb` is the index of the first word that names a command: flags may come before it.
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

}  // namespace

std::string bash_completion(std::span<const Usage> usages) {
  std::string cases;
  for (const Usage* usage : longest_first(usages)) cases += bash_case(*usage);
  std::string second_words;
  for (const auto& [verb, next] : continued_verbs(usages))
    second_words += fmt::format("  [[ $typed == '{} ' && $word != -* ]] && offer='{}'\n", verb, next);
  return fmt::format(kBashScript, words_after("", usages), cases, second_words);
}

}  // namespace kfast::cli
