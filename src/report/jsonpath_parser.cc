#include "base/scan.h"
#include "base/text.h"
#include "report/jsonpath.h"

namespace kfast {
namespace {

using StepKind = JsonPath::Step::Kind;

class JsonPathParser {
 public:
  explicit JsonPathParser(std::string_view text) : rest_(text) {}

  Result<std::vector<JsonPath::Part>> parts(int depth) {
    std::vector<JsonPath::Part> all;
    while (!rest_.empty()) {
      if (!take("{")) {
        all.push_back({{{StepKind::text, std::string(take_until(rest_, "{"))}}});
        continue;
      }
      skip_blanks();
      if (take("end")) {
        skip_blanks();
        if (depth == 0 || !take("}")) return fail("{{end}} has no {{range}}");
        break;
      }
      const bool is_range = take("range");
      auto steps = path(depth + 1);
      if (!steps) return pass_on(steps);
      if (!take("}")) return fail("expected }} at \"{}\"", rest_);
      auto body = is_range ? parts(depth + 1) : std::vector<JsonPath::Part>();
      if (!body) return body;
      all.push_back({std::move(*steps), is_range, std::move(*body)});
    }
    return all;
  }

 private:
  Result<JsonPath::Path> path(int depth) {
    constexpr int kDeepest = 16;
    if (depth > kDeepest) return fail("it is nested more than {} deep", kDeepest);
    JsonPath::Path steps;
    for (skip_blanks(); !rest_.empty() && !contains("})=!<>", rest_.substr(0, 1)); skip_blanks()) {
      if (take("$") || take("@")) continue;
      if (rest_.starts_with("..")) {
        steps.push_back({StepKind::descent});
        rest_.remove_prefix(rest_.size() > 2 && (is_alphanumeric(rest_[2]) || rest_[2] == '_') ? 1 : 2);
        continue;
      }
      auto next = step(depth);
      if (!next) return pass_on(next);
      steps.push_back(std::move(*next));
    }
    return steps;
  }

  Result<JsonPath::Step> step(int depth) {
    if (take(".")) return field();
    if (take("[?(")) return filter(depth);
    if (take("[")) return subscript();
    if (rest_[0] == '"' || rest_[0] == '\'') return quoted();
    const std::string word(take_until(rest_, " })=!<>"));
    const bool is_number = word.find_first_not_of("+-.0123456789") == std::string::npos;
    if (!is_number && word != "true" && word != "false")
      return fail("\"{}\" needs a dot before it, or quotes", word);
    return JsonPath::Step{StepKind::literal, word};
  }

  JsonPath::Step field() {
    std::string name;
    while (!rest_.empty() && !contains(" \t\n.,[]$@{}()=!<>", rest_.substr(0, 1))) {
      if (rest_.size() > 1) take("\\");
      name += take_character();
    }
    return {name == "*" ? StepKind::wildcard : StepKind::field, name};
  }

  Result<JsonPath::Step> quoted() {
    const std::string quote(1, take_character());
    std::string text;
    while (!take(quote)) {
      const bool is_escaped = take("\\");
      if (rest_.empty()) return fail("a quote is not closed");
      const char c = take_character();
      const std::size_t control = is_escaped ? std::string_view("ntr").find(c) : std::string_view::npos;
      text += control == std::string_view::npos ? c : "\n\t\r"[control];
    }
    return JsonPath::Step{StepKind::text, text};
  }

  Result<JsonPath::Step> filter(int depth) {
    JsonPath::Step step{StepKind::filter};
    do {
      auto side = path(depth + 1);
      if (!side) return pass_on(side);
      step.paths.push_back(std::move(*side));
      if (take(")]")) return step;
      if (step.text.empty()) step.text = rest_.substr(0, rest_.find_first_not_of("=!<>"));
    } while (step.paths.size() == 1 && is_one_of(step.text, {"==", "!=", "<", "<=", ">", ">="}) &&
             take(step.text));
    return fail("a filter is written like [?(@.name==\"web\")]");
  }

  Result<JsonPath::Step> subscript() {
    const std::string_view inside = take_until(rest_, "]");
    if (!take("]")) return fail("a [ is not closed");
    JsonPath::Step step{StepKind::alternatives};
    for (const std::string_view choice : split(inside, ',')) {
      auto steps = alternative(trim(choice));
      if (!steps) return pass_on(steps);
      step.paths.push_back(std::move(*steps));
    }
    return step;
  }

  static Result<JsonPath::Path> alternative(std::string_view text) {
    JsonPath::Path steps;
    if (text.size() >= 2 && text.starts_with('\'') && text.ends_with('\'')) {
      // kubectl reads dots inside the quotes as steps too, unless they are escaped.
      JsonPathParser inner(text.substr(1, text.size() - 2));
      do {
        steps.push_back(inner.field());
      } while (inner.take("."));
      return steps;
    }
    const std::vector<std::string_view> bounds = split(text == "*" ? ":" : text, ':');
    const auto is_bound = [](std::string_view bound) {
      return bound.empty() || (bound.size() < 10 && parse_integer(bound));
    };
    if (bounds.empty() || bounds.size() > 3 || !std::ranges::all_of(bounds, is_bound)) {
      return fail("[{}] is not an index, a slice or a key in single quotes", text);
    }
    JsonPath::Step& step =
        steps.emplace_back(JsonPath::Step{bounds.size() == 1 ? StepKind::index : StepKind::slice});
    step.start = parse_integer(bounds[0]);
    if (bounds.size() > 1) step.end = parse_integer(bounds[1]);
    if (bounds.size() > 2) step.stride = parse_integer(bounds[2]).value_or(1);
    if (step.stride <= 0) return fail("the step of a slice must be above 0");
    return steps;
  }

  bool take(std::string_view symbol) { return take_prefix(rest_, symbol); }

  char take_character() { return std::exchange(rest_, rest_.substr(1))[0]; }

  void skip_blanks() { take_all_of(rest_, " "); }

  std::string_view rest_;
};

}  // namespace

Result<JsonPath> JsonPath::parse(std::string_view text) {
  if (text.empty()) return fail("-o jsonpath needs a template, as in -o jsonpath='{{.metadata.name}}'");
  auto parts = JsonPathParser(text).parts(0);
  if (!parts) return fail("invalid JSONPath template {}: {}", text, parts.error().message);
  JsonPath parsed;
  parsed.parts_ = std::move(*parts);
  return parsed;
}

}  // namespace kfast
