#include "cli/verbs.h"

#include <algorithm>

#include "base/spelling.h"
#include "base/text.h"
#include "cli/arguments.h"

namespace kfast::cli {
namespace {

// For the verbs of kubectl and of linters; else empty.
std::string advice_for_foreign_verb(std::string_view verb) {
  if (is_one_of(verb, {"create", "replace"})) return fmt::format("use kfast apply, or kubectl {}", verb);
  if (is_one_of(verb, {"lint", "check", "verify"})) return "use kfast validate";
  if (is_one_of(verb, {"wait", "rollout"}))
    return fmt::format("use kfast apply --wait-ready, or kubectl {}", verb);
  const bool is_kubectls = is_one_of(verb, {"annotate",
                                            "api-resources",
                                            "api-versions",
                                            "attach",
                                            "auth",
                                            "autoscale",
                                            "certificate",
                                            "cluster-info",
                                            "config",
                                            "cordon",
                                            "cp",
                                            "debug",
                                            "describe",
                                            "drain",
                                            "edit",
                                            "events",
                                            "exec",
                                            "explain",
                                            "expose",
                                            "get",
                                            "label",
                                            "logs",
                                            "patch",
                                            "plugin",
                                            "port-forward",
                                            "proxy",
                                            "run",
                                            "scale",
                                            "set",
                                            "taint",
                                            "top",
                                            "uncordon",
                                            "apply edit-last-applied"});
  return is_kubectls ? fmt::format("use kubectl {}", verb) : "";
}

// The command that these words may have been meant for, or empty.
std::string_view nearest_verb(std::string_view words, std::span<const Usage> usages) {
  std::vector<std::string_view> names;
  for (const Usage& usage : usages) {
    // A file's name after `validate` is no mistyped second word.
    if (!contains(words, " ") || contains(usage.name, " ")) names.push_back(usage.name);
  }
  return nearest_or_longer_name(words, names);
}

// An error if the words are another tool's verb or a slip; nothing if they are neither.
Result<> check_for_mistake(std::string_view words, std::span<const Usage> usages) {
  if (const std::string advice = advice_for_foreign_verb(words); !advice.empty())
    return fail("kfast does not have the command {}; {}", in_quotes(words), advice);
  if (const std::string_view meant = nearest_verb(words, usages); !meant.empty())
    return fail("unknown command {}; did you mean {}? See kfast --help", in_quotes(words), meant);
  return {};
}

}  // namespace

Result<std::optional<std::size_t>> take_verb(std::vector<std::string>& arguments,
                                             std::span<const Usage> usages) {
  std::vector<std::ptrdiff_t> places;
  for (std::ptrdiff_t i = 0; i < std::ssize(arguments) && places.size() < 2; ++i) {
    if (!is_flag_word(arguments[i])) {
      places.push_back(i);
    } else if (swallows_next_word(arguments[i], usages)) {
      ++i;
    }
  }
  if (places.empty()) return std::nullopt;
  const std::string first = arguments[places[0]];
  for (; !places.empty(); places.pop_back()) {
    const std::string words = places.size() == 2 ? first + " " + arguments[places[1]] : first;
    const auto found = std::ranges::find(usages, words, &Usage::name);
    if (found != usages.end()) {
      for (; !places.empty(); places.pop_back()) arguments.erase(arguments.begin() + places.back());
      return found - usages.begin();
    }
    if (const Result<> checked = check_for_mistake(words, usages); !checked) return pass_on(checked);
  }
  return fail("unknown command {}; see kfast --help", in_quotes(first));
}

}  // namespace kfast::cli
