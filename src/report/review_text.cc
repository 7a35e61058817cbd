#include "report/review_text.h"

#include "base/source.h"
#include "base/text.h"
#include "report/unified_diff.h"
#include "review/listed.h"
#include "value/json_reader.h"
#include "value/yaml_writer.h"

namespace kfast {
namespace {

using review::Action;
using review::PlannedObject;

std::string with_line_end(std::string_view text) {
  return std::string(text) + (text.empty() || text.ends_with('\n') ? "" : "\n");
}

void add_value_lines(char sign, Value value, std::string_view json, std::vector<std::string>& lines) {
  if (!value.exists()) return;
  if (value.size() == 0) {
    lines.push_back(value.is_string() ? fmt::format("{} \"{}\"", sign, value.text())
                                      : fmt::format("{} {}", sign, json));
    return;
  }
  const std::string yaml = to_yaml(value);
  for (const std::string_view line : split(std::string_view(yaml).substr(0, yaml.size() - 1), '\n'))
    lines.push_back(fmt::format("{} {}", sign, line));
}

// A refusal comes first, then the effects by their risk, and then what has none by its action.
std::pair<int, Action> risk_of(const PlannedObject& object) {
  if (object.action == Action::refused) return {-1, object.action};
  return {static_cast<int>(object.effects.empty() ? review::kEffectWords.size()
                                                  : static_cast<std::size_t>(object.effects[0].kind)),
          object.action};
}

Colour colour_of(Action action) {
  if (action <= Action::remove) return Colour::red;
  return action == Action::update ? Colour::yellow : action == Action::create ? Colour::green : Colour::cyan;
}

void print_planned_object(Output& output, const PlannedObject& object) {
  const std::string place =
      object.location.file.empty()
          ? ""
          : fmt::format("  ({})", to_string(Location{object.location.file, object.location.line}));
  output.write(fmt::format("{} {}{}{}\n", output.paint(colour_of(object.action), word_for(object.action)),
                           object.is_hook ? "the hook " : "",
                           output.paint(Colour::bold, printable(title_of(object))), printable(place)));
  if (!object.reason.empty()) output.write(fmt::format("  {}\n", printable(object.reason)));
  for (const review::Effect& effect : object.effects) {
    const Colour colour = effect.kind <= review::Effect::Kind::downtime ? Colour::red : Colour::yellow;
    output.write(
        fmt::format("  {}: {}\n", output.paint(colour, word_for(effect.kind)), printable(effect.why)));
  }
  for (const review::FieldChange& change : object.changes) {
    for (const std::string& line : lines_of(change)) {
      const bool is_edit = line[0] == '-' || line[0] == '+';
      output.write(fmt::format(
          "  {}\n", is_edit ? output.paint(line[0] == '-' ? Colour::red : Colour::green, line) : line));
    }
  }
}

}  // namespace

std::vector<std::string> review_totals(const review::Review& review) {
  std::vector<std::string> actions;
  for (const Action action : {Action::refused, Action::create, Action::update, Action::replace,
                              Action::remove, Action::keep, Action::unchanged}) {
    const bool is_verb = action != Action::refused && action != Action::unchanged;
    if (const std::size_t count = review.count(action); count > 0)
      actions.push_back(fmt::format("{} {}{}", count, is_verb ? "to " : "", word_for(action)));
  }
  const bool has_changes = std::ranges::any_of(review.objects, &PlannedObject::is_a_change);
  if (!has_changes && review.is_complete) actions.insert(actions.begin(), "no changes");
  if (!review.is_complete) actions.insert(actions.begin(), "incomplete");
  std::vector<std::string> lines = {fmt::format("Plan: {}.", join(actions, ", "))};
  std::array<std::size_t, review::kEffectWords.size()> counts{};
  for (const PlannedObject& object : review.objects) {
    for (const review::Effect& effect : object.effects) ++counts[static_cast<std::size_t>(effect.kind)];
  }
  std::vector<std::string> effects;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] > 0) effects.push_back(fmt::format("{} {}", counts[kind], review::kEffectWords[kind]));
  }
  if (!effects.empty()) lines.push_back(fmt::format("Effects: {}.", join(effects, ", ")));
  return lines;
}

std::vector<const PlannedObject*> riskiest_first(const review::Review& review) {
  std::vector<const PlannedObject*> objects;
  for (const PlannedObject& object : review.objects) {
    if (object.action != Action::unchanged) objects.push_back(&object);
  }
  std::ranges::stable_sort(objects, {}, [](const PlannedObject* object) { return risk_of(*object); });
  return objects;
}

std::vector<std::string> review_steps(const review::Review& review) {
  std::vector<std::string> lines;
  if (review.steps.size() < 2 && std::ranges::none_of(review.objects, &PlannedObject::is_hook)) return lines;
  for (const review::PlannedStep& step : review.steps) {
    std::vector<std::string> names;
    names.reserve(step.objects.size());
    for (const std::size_t index : step.objects)
      names.push_back(fmt::format("{}/{}", review.objects[index].kind, review.objects[index].name));
    lines.push_back(fmt::format("{}: {}", review::title_of_step(step.phase, step.wave),
                                review::listed(std::move(names))));
  }
  return lines;
}

std::vector<std::string> lines_of(const review::FieldChange& change) {
  std::vector<std::string> lines = {fmt::format("  {}{}", change.path, change.is_drift ? "  (drift)" : "")};
  const auto side = [](const std::string& json) { return json.empty() ? "[]" : "[" + json + "]"; };
  const JsonDocument both =
      JsonDocument::parse(fmt::format("[{},{}]", side(change.before), side(change.after)))
          .value_or(JsonDocument());
  std::array<Value, 2> values;
  for (std::size_t i = 0; i < both.root().size(); ++i) {
    for (const Value value : both.root().items()[i].items()) values[i] = value;
  }
  const auto [before, after] = values;
  const auto is_text = [](Value value) { return value.is_string() || !value.exists(); };
  if (is_text(before) && is_text(after) && (contains(before.text(), "\n") || contains(after.text(), "\n")))
    std::ranges::move(unified_hunks(with_line_end(before.text()), with_line_end(after.text())),
                      std::back_inserter(lines));
  if (lines.size() == 1) {
    add_value_lines('-', before, change.before, lines);
    add_value_lines('+', after, change.after, lines);
  }
  for (std::string& line : lines) line = printable(line);
  return lines;
}

void print_review(Output& output, const review::Review& review) {
  for (const std::string& line : review_totals(review)) output.write(output.paint(Colour::bold, line) + "\n");
  for (std::size_t number = 0; const std::string& line : review_steps(review)) {
    if (number == 0) output.write("\nOrder:\n");
    output.write(fmt::format("  {}. {}\n", ++number, printable(line)));
  }
  bool was_one_line = false;
  for (const PlannedObject* object : riskiest_first(review)) {
    const bool is_one_line = object->reason.empty() && object->effects.empty() && object->changes.empty();
    if (!std::exchange(was_one_line, is_one_line) || !is_one_line) output.write("\n");
    print_planned_object(output, *object);
  }
}

}  // namespace kfast
