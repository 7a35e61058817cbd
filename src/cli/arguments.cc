#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

#include <fmt/format.h>
#include "base/spelling.h"
#include "base/text.h"

namespace kfast::cli {
namespace {

const Flag* flag_named(const Usage& usage, std::string_view name) {
  const auto found = std::ranges::find(usage.flags, name, &Flag::name);
  return found == usage.flags.end() ? nullptr : &*found;
}

const Flag* flag_lettered(const Usage& usage, char letter) {
  const auto found = std::ranges::find(usage.flags, letter, &Flag::letter);
  return found == usage.flags.end() ? nullptr : &*found;
}

bool is_flag_word(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

std::string suggestion(std::string_view word, const std::vector<std::string_view>& names,
                       std::string_view prefix) {
  const std::string_view nearest = nearest_name(word, names);
  return nearest.empty() ? "" : fmt::format("did you mean {}{}? ", prefix, nearest);
}

// One flag as it was written, with its value if that is in the same word.
struct Mention {
  const Flag* flag;
  std::optional<std::string> value;
};

Result<std::vector<Mention>> mentions_in(std::string_view word, const Usage& usage) {
  if (word.starts_with("--")) {
    const auto [name, value] = cut(word.substr(2), '=');
    if (const Flag* flag = flag_named(usage, name)) {
      return std::vector<Mention>{
          {flag, contains(word, "=") ? std::optional(std::string(value)) : std::nullopt}};
    }
    std::vector<std::string_view> names;
    for (const Flag& flag : usage.flags) names.push_back(flag.name);
    return fail("unknown flag --{}; {}See kfast {} --help", name, suggestion(name, names, "--"), usage.name);
  }
  // kubeconform's users write long flags with one dash.
  if (const std::string_view name = cut(word.substr(1), '=').first;
      name.size() > 3 && flag_named(usage, name) != nullptr && flag_lettered(usage, word[1]) == nullptr) {
    return fail("long flags take two dashes: --{}", name);
  }
  std::vector<Mention> mentions;
  for (std::string_view rest = word.substr(1); !rest.empty();) {
    const Flag* flag = flag_lettered(usage, rest[0]);
    if (flag == nullptr) return fail("unknown flag -{}; see kfast {} --help", rest[0], usage.name);
    rest.remove_prefix(1);
    mentions.push_back({flag, std::nullopt});
    if (rest.starts_with('=') || (flag->takes_next_word() && !rest.empty())) {
      mentions.back().value = rest.substr(rest.starts_with('=') ? 1 : 0);
      break;
    }
  }
  return mentions;
}

bool swallows_next_word(std::string_view word, std::span<const Usage> usages) {
  return std::ranges::any_of(usages, [&](const Usage& usage) {
    const auto mentions = mentions_in(word, usage);
    return mentions && mentions->back().flag->takes_next_word() && !mentions->back().value;
  });
}

// kubectl takes spellings that CLI11 does not (`-f=x`, `-R=false`, `--namespace=`), so each flag is
// rewritten as `--name`, `value`. Arguments follow after `--`.
Result<std::vector<std::string>> respelt(const std::vector<std::string>& arguments, const Usage& usage) {
  std::vector<std::string> flags;
  std::vector<std::string> plain = {"--"};
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--") {
      plain.insert(plain.end(), word + 1, arguments.end());
      break;
    }
    if (!is_flag_word(*word)) {
      plain.push_back(*word);
      continue;
    }
    if (*word == "--help" || *word == "-h") return std::vector<std::string>{"--help"};
    auto mentions = mentions_in(*word, usage);
    if (!mentions) return pass_on(mentions);
    for (auto& [flag, value] : *mentions) {
      if (std::holds_alternative<Flag::Lacking>(flag->target)) {
        return fail("kfast does not have kubectl's --{}: {}", flag->name, flag->help);
      }
      if (!value && flag->takes_next_word()) {
        if (++word == arguments.end()) return fail("--{} needs a value: {}", flag->name, flag->value);
        value = *word;
      }
      flags.push_back(fmt::format("--{}", flag->name));
      flags.push_back(value.value_or(std::string(flag->bare_value.empty() ? "true" : flag->bare_value)));
    }
  }
  if (plain.size() == 1) return flags;
  if (usage.arguments == nullptr) return fail("unexpected argument \"{}\"; name files with -f", plain[1]);
  flags.insert(flags.end(), plain.begin(), plain.end());
  return flags;
}

void declare(CLI::App& app, const Flag& flag) {
  const std::string name = fmt::format("--{}", flag.name);
  CLI::Option* option = nullptr;
  if (auto* const* list = std::get_if<std::vector<std::string>*>(&flag.target)) {
    option = app.add_option(name)->take_all()->each(
        [list = *list](const std::string& item) { list->push_back(item); });
    if (flag.splits_at_commas) option->delimiter(',');
  } else if (auto* const* text = std::get_if<std::string*>(&flag.target)) {
    option = app.add_option(name, **text)->take_last();
  } else if (auto* const* number = std::get_if<int*>(&flag.target)) {
    option = app.add_option(name, **number)->take_last();
  } else if (auto* const* is_on = std::get_if<bool*>(&flag.target)) {
    option = app.add_option(name, **is_on)->take_last();
  }
  const std::vector<std::string_view> choices = split(flag.value, '|');
  if (option == nullptr || choices.size() < 2 || contains(flag.value, "=")) return;
  option->transform([](const std::string& value) {
    const std::optional<bool> is_on = parse_bool(value);
    return is_on ? fmt::to_string(*is_on) : value;
  });
  option->check([choices](const std::string& value) {
    return std::ranges::count(choices, value) > 0
               ? ""
               : fmt::format("\"{}\" is not one of {}", value, join(choices, ", "));
  });
}

}  // namespace

Result<std::optional<std::size_t>> take_verb(std::vector<std::string>& arguments,
                                             std::span<const Usage> usages) {
  std::vector<std::size_t> words;
  for (std::size_t i = 0; i < arguments.size() && words.size() < 2; ++i) {
    if (!is_flag_word(arguments[i])) {
      words.push_back(i);
    } else if (swallows_next_word(arguments[i], usages)) {
      ++i;
    }
  }
  if (words.empty()) return std::nullopt;
  const std::string first = arguments[words[0]];
  const std::string both = words.size() == 2 ? first + " " + arguments[words[1]] : first;
  for (const std::string& verb : {both, first}) {
    const auto found = std::ranges::find(usages, verb, &Usage::name);
    if (found == usages.end()) continue;
    if (verb != first) arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(words[1]));
    arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(words[0]));
    return found - usages.begin();
  }
  std::vector<std::string_view> names;
  for (const Usage& usage : usages) names.push_back(usage.name);
  const auto longer =
      std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(first + " "); });
  return fail("unknown command \"{}\"; {}See kfast --help", first,
              suggestion(longer == names.end() ? std::string_view(first) : *longer, names, ""));
}

Result<bool> parse_arguments(const std::vector<std::string>& arguments, const Usage& usage) {
  auto words = respelt(arguments, usage);
  if (!words) return pass_on(words);
  if (*words == std::vector<std::string>{"--help"}) return false;
  try {
    CLI::App app;
    // CLI11 compares each new option with all before it, so it gets only those in use.
    for (const Flag& flag : usage.flags) {
      if (std::ranges::count(*words, fmt::format("--{}", flag.name)) > 0) declare(app, flag);
    }
    if (usage.arguments != nullptr) app.add_option("arguments", *usage.arguments);
    std::ranges::reverse(*words);
    app.parse(*words);
  } catch (const CLI::Error& error) {
    return fail("{}; see kfast {} --help", error.what(), usage.name);
  }
  return true;
}

}  // namespace kfast::cli
