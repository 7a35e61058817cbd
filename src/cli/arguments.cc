#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/scan.h"
#include "base/spelling.h"
#include "base/text.h"
#include "cli/help.h"
#include "config/kuberc.h"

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

// One flag as it was written, with its value if that is in the same word.
struct Mention {
  const Flag* flag;
  std::optional<std::string> value;
};

// What follows the name of an unknown flag, or empty.
std::string suggested_flag(std::string_view name, const Usage& usage) {
  std::vector<std::string_view> names;
  for (const Flag& flag : offered_flags(usage)) names.push_back(flag.name);
  const std::string_view nearest = nearest_or_longer_name(name, names);
  return nearest.empty() ? "" : fmt::format("; did you mean --{}?", nearest);
}

tl::unexpected<Error> unknown_flag(std::string_view word, const std::string& suggestion, const Usage& usage) {
  return fail("unknown flag {}{} kfast {} --help", word, suggestion.empty() ? "; see" : suggestion + " See",
              usage.name);
}

Result<std::vector<Mention>> mentions_in(std::string_view word, const Usage& usage) {
  const bool is_long = word.starts_with("--");
  const auto [name, value] = cut(word.substr(is_long ? 2 : 1), '=');
  const Flag* named = flag_named(usage, name);
  if (is_long && named == nullptr)
    return unknown_flag(cut(word, '=').first, suggested_flag(name, usage), usage);
  // kubeconform's users write long flags with one dash.
  if (is_long || (named != nullptr && name.size() > 3)) {
    if (!is_long && !named->is_lacking()) return fail("long flags take two dashes: --{}", name);
    return std::vector<Mention>{
        {named, contains(word, "=") ? std::optional(std::string(value)) : std::nullopt}};
  }
  std::vector<Mention> mentions;
  for (std::string_view rest = word.substr(1); !rest.empty();) {
    const char letter = take_first(rest, 1)[0];
    const Flag* flag = flag_lettered(usage, letter);
    if (flag == nullptr) {
      const Flag* other_case =
          is_letter(letter) ? flag_lettered(usage, static_cast<char>(letter ^ 0x20)) : nullptr;
      return unknown_flag(fmt::format("-{}", letter),
                          other_case == nullptr ? "" : fmt::format("; did you mean -{}?", other_case->letter),
                          usage);
    }
    mentions.push_back({flag, std::nullopt});
    // As for kubectl, `-n=$UNSET` gives the value "=", and so fails rather than mean no namespace.
    if ((rest.size() > 1 && take_prefix(rest, "=")) || (flag->takes_next_word() && !rest.empty())) {
      mentions.back().value = rest;
      break;
    }
  }
  return mentions;
}

// `last` is the flag that stands right before the word, if one does.
tl::unexpected<Error> stray_word(const std::string& word, const Flag* last, const Usage& usage) {
  std::string advice(usage.instead_of_arguments);
  if (last != nullptr && last->letter == 'f') {
    advice = "give -f before each file, or put a pattern in quotes";
  } else if (last != nullptr && !last->takes_next_word() && (!last->bare_value.empty() || parse_bool(word))) {
    advice = fmt::format("this flag takes its value after an equals sign: --{}={}", last->name, word);
  }
  return fail("unexpected argument {}; {}", in_quotes(word), advice);
}

// kubectl takes spellings that CLI11 does not (`-f=x`, `-R=false`, `--namespace=`), so each flag is
// rewritten as `--name`, `value`. Arguments follow after `--`.
Result<std::vector<std::string>> respelt(const std::vector<std::string>& arguments, const Usage& usage) {
  std::vector<std::string> flags;
  std::vector<std::string> plain = {"--"};
  const Flag* last = nullptr;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--") {
      plain.insert(plain.end(), word + 1, arguments.end());
      break;
    }
    if (!is_flag_word(*word)) {
      if (usage.arguments == nullptr) return stray_word(*word, last, usage);
      plain.push_back(*word);
      continue;
    }
    if (*word == "--help" || *word == "-h") return std::vector<std::string>{"--help"};
    auto mentions = mentions_in(*word, usage);
    if (!mentions) return pass_on(mentions);
    for (auto& [flag, value] : *mentions) {
      last = flag;
      const bool is_turned_off = flag->value.empty() && parse_bool(value.value_or("")) == false;
      if (flag->is_lacking() && !is_turned_off) {
        return fail("kfast does not have {}{}: {}", flag->name.size() == 1 ? "-" : "--", flag->name,
                    flag->help);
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
  if (usage.arguments == nullptr) return stray_word(plain[1], nullptr, usage);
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
    option = app.add_option(name, **number)->take_last()->check([](const std::string& value) {
      return parse_integer(value) ? "" : in_quotes(value) + " is not a whole number";
    });
  } else if (auto* const* is_on = std::get_if<bool*>(&flag.target)) {
    option = app.add_option(name, **is_on)->take_last()->check([](const std::string& value) {
      return parse_bool(value) ? "" : in_quotes(value) + " is neither true nor false";
    });
  } else {
    option = app.add_option(name)->take_last();
  }
  const std::vector<std::string_view> choices = split(flag.value, '|');
  if (choices.size() < 2 || contains(flag.value, "=")) return;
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

bool names_flag(const std::vector<std::string>& words, std::string_view name) {
  return std::ranges::count(words, fmt::format("--{}", name)) > 0;
}

Result<> store(std::vector<std::string> words, const Usage& usage) {
  try {
    CLI::App app;
    // CLI11 compares each new option with all before it, so it gets only those in use.
    for (const Flag& flag : usage.flags) {
      if (names_flag(words, flag.name)) declare(app, flag);
    }
    if (usage.arguments != nullptr) app.add_option("arguments", *usage.arguments);
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Error& error) {
    return fail("{}; see kfast {} --help", error.what(), usage.name);
  }
  return {};
}

// Someone whose kubectl applies server-side by default must not find that kfast does otherwise.
Result<> store_defaults(const std::vector<std::string>& given, const Usage& usage) {
  const Flag* kuberc = flag_named(usage, "kuberc");
  if (kuberc == nullptr) return {};
  const Result<FlagDefaults> defaults =
      load_flag_defaults(*std::get<std::string*>(kuberc->target), usage.name);
  if (!defaults) return pass_on(defaults);
  std::vector<std::string> arguments;
  for (const auto& [name, value] : defaults->values) {
    if (!names_flag(given, name)) arguments.push_back(fmt::format("--{}={}", name, value));
  }
  if (arguments.empty()) return {};
  const auto words = respelt(arguments, usage);
  const Result<> stored = words ? store(*words, usage) : pass_on(words);
  return stored ? stored
                : fail("{}: {}; KUBERC=off leaves this file out", defaults->file, stored.error().message);
}

}  // namespace

bool is_flag_word(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

bool swallows_next_word(std::string_view word, std::span<const Usage> usages) {
  return std::ranges::any_of(usages, [&](const Usage& usage) {
    const auto mentions = mentions_in(word, usage);
    return mentions && mentions->back().flag->takes_next_word() && !mentions->back().value;
  });
}

Result<bool> parse_arguments(const std::vector<std::string>& arguments, const Usage& usage,
                             const std::function<void(const std::string&)>& warn) {
  const auto words = respelt(arguments, usage);
  if (!words) return pass_on(words);
  if (*words == std::vector<std::string>{"--help"}) return false;
  Result<> stored = store(*words, usage);
  if (stored) stored = store_defaults(*words, usage);
  if (!stored) return pass_on(stored);
  // Unlike -f, it does not add up.
  if (std::ranges::count(*words, "--kustomize") > 1)
    warn("-k is given more than once, and only the last one is built; name the others in its resources");
  return true;
}

}  // namespace kfast::cli
