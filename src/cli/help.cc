#include "cli/help.h"

#include <functional>

#include "base/text.h"

namespace kfast::cli {

namespace {

// A term, and its explanation from `column` on, broken between words.
std::string entry(const std::string& term, std::size_t column, std::string_view explanation,
                  std::size_t width) {
  const std::string next_line = fmt::format("\n{:{}}", "", column);
  std::string text = term.size() + 2 <= column ? fmt::format("{:{}}", term, column) : term + next_line;
  std::size_t used = column;
  for (const std::string_view word : split(explanation, ' ')) {
    const bool starts_line = used == column || used + 1 + word.size() >= width;
    text.append(used == column ? "" : starts_line ? next_line : " ").append(word);
    used = (starts_line ? column : used + 1) + word.size();
  }
  return text + "\n";
}

std::string command_entry(const Usage& usage, std::size_t width) {
  return entry(fmt::format("  {}", usage.name), 27, usage.summary, width);
}

std::string flag_entries(const std::vector<Flag>& flags, bool for_cluster, std::size_t width) {
  std::string text;
  for (const Flag& flag : flags) {
    if (flag.is_for_cluster == for_cluster)
      text += entry((flag.letter == 0 ? "      " : "  ") + synopsis_of(flag), 30, flag.help, width);
  }
  return text;
}

std::string section(std::string_view heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}:\n{}", heading, body);
}

}  // namespace

std::string overview(std::span<const Usage> usages, std::size_t width) {
  std::string commands;
  for (const Usage& usage : usages) commands += command_entry(usage, width);
  return fmt::format("kfast: {}\n\nUsage: kfast COMMAND [FLAGS]\n", kTagline) +
         section("Commands", commands) +
         section("Examples",
                 "  kfast validate manifests/\n  kfast apply -R -f manifests/\n  kfast apply --help\n");
}

std::string help_for(const Usage& usage, std::span<const Usage> usages, std::size_t width) {
  std::string examples;
  for (const std::string_view line : split(usage.examples, '\n')) examples += fmt::format("  {}\n", line);
  std::string related;
  for (const Usage& other : usages) {
    if (other.name != usage.name && cut(other.name, ' ').first == usage.name)
      related += command_entry(other, width);
  }
  std::vector<Flag> flags = offered_flags(usage);
  flags.push_back({.name = "help", .letter = 'h', .help = "Show this help"});
  return fmt::format("{}\n\nUsage: kfast {} [FLAGS]{}{}\n", usage.summary, usage.name,
                     usage.arguments_name.empty() ? "" : " ", usage.arguments_name) +
         section("Examples", examples) + section("Flags", flag_entries(flags, false, width)) +
         section("Cluster flags", flag_entries(flags, true, width)) + section("Related commands", related);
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
  std::erase_if(flags, std::mem_fn(&Flag::is_lacking));
  return flags;
}

}  // namespace kfast::cli
