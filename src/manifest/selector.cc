#include "manifest/selector.h"

#include "base/names.h"
#include "base/text.h"

namespace kfast {
namespace {

using Test = Selector::Requirement::Test;

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : rest_(trim(text)) {}

  Result<std::vector<Selector::Requirement>> requirements() {
    std::vector<Selector::Requirement> all;
    if (rest_.empty()) return all;
    do {
      auto one = requirement();
      if (!one) return pass_on(one);
      all.push_back(std::move(*one));
    } while (take(","));
    if (!rest_.empty()) return fail("expected a comma before \"{}\"", rest_);
    return all;
  }

 private:
  Result<Selector::Requirement> requirement() {
    const bool is_negated = take("!");
    Selector::Requirement parsed{word(), is_negated ? Test::is_missing : Test::exists};
    if (!is_qualified_name(parsed.key)) return fail("\"{}\" is not a label key", parsed.key);
    if (is_negated || rest_.empty() || rest_.starts_with(',')) return parsed;
    if (const std::optional<Test> test = comparison()) {
      parsed.test = *test;
      parsed.values = {word()};
    } else if (const auto listed = list_into(parsed); !listed) {
      return pass_on(listed);
    }
    for (const std::string& value : parsed.values) {
      if (!is_label_value(value)) return fail("\"{}\" is not a label value", value);
      if (parsed.test >= Test::is_above && !parse_integer(value)) return fail("< and > need a whole number");
    }
    return parsed;
  }

  std::optional<Test> comparison() {
    if (take("==") || take("=")) return Test::is_in;
    if (take("!=")) return Test::is_not_in;
    if (take(">")) return Test::is_above;
    if (take("<")) return Test::is_below;
    return std::nullopt;
  }

  Result<> list_into(Selector::Requirement& parsed) {
    const std::string test = word();
    if (test != "in" && test != "notin")
      return fail("expected =, !=, in, notin, < or > after {}", parsed.key);
    parsed.test = test == "in" ? Test::is_in : Test::is_not_in;
    if (!take("(")) return fail("the values after {} go in parentheses", test);
    do {
      parsed.values.push_back(word());
    } while (take(","));
    if (!take(")")) return fail("a closing parenthesis is missing");
    return {};
  }

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_ = trim(rest_.substr(symbol.size()));
    return true;
  }

  std::string word() {
    const std::string_view found = rest_.substr(0, rest_.find_first_of("=!(),<> \t\r\n\v\f"));
    take(found);
    return std::string(found);
  }

  std::string_view rest_;
};

bool is_met(const Selector::Requirement& requirement, Value labels) {
  const Value label = labels[requirement.key];
  if (requirement.test == Test::exists || requirement.test == Test::is_missing) {
    return label.exists() == (requirement.test == Test::exists);
  }
  if (requirement.test == Test::is_in || requirement.test == Test::is_not_in) {
    const bool is_listed = label.exists() && std::ranges::count(requirement.values, label.text()) > 0;
    return is_listed == (requirement.test == Test::is_in);
  }
  const auto number = parse_integer(label.text());
  const auto bound = parse_integer(requirement.values[0]);
  return number && (requirement.test == Test::is_above ? number > bound : number < bound);
}

}  // namespace

Result<Selector> Selector::parse(std::string_view text) {
  auto requirements = SelectorParser(text).requirements();
  if (!requirements)
    return fail("invalid selector \"{}\": {}; write it as in app=web,tier!=db", text,
                requirements.error().message);
  Selector selector;
  selector.requirements_ = std::move(*requirements);
  return selector;
}

bool Selector::matches(Value labels) const {
  return std::ranges::all_of(requirements_, [&](const Requirement& one) { return is_met(one, labels); });
}

}  // namespace kfast
