#include "cli/help.h"

#include "base/text.h"

namespace kfast::cli {

std::string overview(std::span<const Usage> usages) {
  std::string text = fmt::format("kfast: {}\n\nUsage: kfast COMMAND [FLAGS]\n\nCommands:\n", kTagline);
  for (const Usage& usage : usages) text += fmt::format("  {:<25}{}\n", usage.name, usage.summary);
  return text +
         "\nExamples:\n"
         "  kfast validate -R manifests/\n"
         "  kfast apply -R -f manifests/\n"
         "  kfast apply --help\n";
}

std::string help_for(const Usage& usage) {
  constexpr std::size_t kColumn = 36;
  std::string text = fmt::format("{}\n\nUsage: kfast {} [FLAGS]{}{}\n\nExamples:\n", usage.summary,
                                 usage.name, usage.arguments_name.empty() ? "" : " ", usage.arguments_name);
  for (const std::string_view line : split(usage.examples, '\n')) text += fmt::format("  {}\n", line);
  text += "\nFlags:\n";
  for (const Flag& flag : offered_flags(usage)) {
    const std::string left = (flag.letter == 0 ? "      " : "  ") + synopsis_of(flag);
    text += left.size() < kColumn - 1 ? fmt::format("{:{}}", left, kColumn)
                                      : fmt::format("{}\n{:{}}", left, "", kColumn);
    text.append(flag.help).append("\n");
  }
  return text + fmt::format("{:{}}Show this help\n", "  -h, --help", kColumn);
}

std::string synopsis_of(const Flag& flag) {
  std::string names =
      fmt::format("{}--{}", flag.letter == 0 ? "" : fmt::format("-{}, ", flag.letter), flag.name);
  if (flag.value.empty()) return names;
  return flag.takes_next_word() ? fmt::format("{} {}", names, flag.value)
                                : fmt::format("{}[={}]", names, flag.value);
}

std::vector<Flag> offered_flags(const Usage& usage) {
  std::vector<Flag> flags = usage.flags;
  std::erase_if(flags, [](const Flag& flag) { return std::holds_alternative<Flag::Lacking>(flag.target); });
  return flags;
}

}  // namespace kfast::cli
