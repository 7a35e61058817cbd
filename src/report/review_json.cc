#include "report/review_json.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "report/finding_json.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

std::string change_json(const review::FieldChange& change) {
  const auto or_null = [](std::string_view json) { return json.empty() ? "null" : json; };
  return fmt::format(R"({{"path":{},"before":{},"after":{},"drift":{}}})",
                     to_json(Value::of_string(change.path)), or_null(change.before), or_null(change.after),
                     change.is_drift);
}

std::string planned_object_json(const review::PlannedObject& object) {
  Arena arena(1024);
  std::vector<Value> words;
  MapBuilder sentences;
  for (const review::Effect& effect : object.effects) {
    words.push_back(Value::of_string(word_for(effect.kind)));
    sentences.add(words.back(), Value::of_string(effect.why));
  }
  std::string json = to_json(location_json(object.location)
                                 .add("apiVersion", object.api_version)
                                 .add("kind", object.kind)
                                 .add("namespace", object.namespace_name)
                                 .add("name", object.name)
                                 .add("overlay", object.overlay)
                                 .add("action", word_for(object.action))
                                 .add("hook", Value::of_bool(object.is_hook))
                                 .add("reason", object.reason)
                                 .add("effects", Value::of_list(arena, words))
                                 .add("why", sentences.build(arena))
                                 .build(arena));
  // The values of the changes are JSON already.
  std::vector<std::string> changes;
  changes.reserve(object.changes.size());
  for (const review::FieldChange& change : object.changes) changes.push_back(change_json(change));
  json.pop_back();
  return fmt::format(R"({},"changes":[{}]}})", json, join(changes, ","));
}

}  // namespace

void print_review_as_json(Output& output, const review::Review& review) {
  output.write(fmt::format(R"({{"formatVersion":1,"complete":{},"findings":[)", review.is_complete));
  std::string_view separator = "\n";
  for (const Finding& finding : review.findings) {
    Arena arena;
    output.write(std::exchange(separator, ",\n"));
    output.write(to_json(finding_json(arena, finding)));
  }
  output.write("\n],\"objects\":[");
  separator = "\n";
  for (const review::PlannedObject& object : review.objects) {
    output.write(std::exchange(separator, ",\n"));
    output.write(planned_object_json(object));
  }
  output.write("\n],\"steps\":[");
  separator = "\n";
  for (const review::PlannedStep& step : review.steps) {
    output.write(fmt::format(R"({}{{"phase":"{}","wave":{},"objects":[{}]}})",
                             std::exchange(separator, ",\n"), step.phase, step.wave,
                             fmt::join(step.objects, ",")));
  }
  output.write("\n]}\n");
}

}  // namespace kfast
