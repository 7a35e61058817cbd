#include "report/run_report.h"

#include <array>

#include "base/rule.h"
#include "base/text.h"
#include "report/finding_json.h"
#include "report/finding_text.h"
#include "report/outcome_printer.h"
#include "review/review.h"
#include "value/json_writer.h"

namespace kfast {

void RunReport::add(const Outcome& outcome) {
  Arena arena(512);
  MapBuilder entry = outcome.location.file.empty() ? MapBuilder() : location_json(outcome.location);
  entry.add("apiVersion", outcome.api_version)
      .add("kind", outcome.kind)
      .add("namespace", outcome.namespace_name)
      .add("name", outcome.name)
      .add("outcome", to_string(outcome.action));
  if (outcome.error)
    entry.add("error",
              arena.copy(summary_of({.field = outcome.error->field, .message = outcome.error->message})));
  if (!phase_.empty() && !(outcome.error && outcome.error->rule == id_of(Rule::unfinished)))
    entry.add("phase", phase_);
  objects_.push_back({kfast::to_json(entry.build(arena)), "", phase_ == review::kRollbackPhase});
}

void RunReport::add(const Finding& finding) {
  Arena arena(512);
  findings_.push_back(kfast::to_json(finding_json(arena, finding)));
}

void RunReport::add(const Readiness& readiness) {
  constexpr std::array<std::string_view, 4> kStates = {"ready", "not-ready", "failed", "not-awaited"};
  Arena arena(512);
  const Value entry =
      MapBuilder()
          .add("state", kStates[static_cast<std::size_t>(readiness.state)])
          .add("reason", readiness.reason)
          .add("seconds", Value::of_real(static_cast<double>(readiness.time_taken.count()) / 1000))
          .build(arena);
  objects_.at(readiness.outcome_index).readiness = ",\"readiness\":" + kfast::to_json(entry);
}

std::string RunReport::objects_json(bool of_rollback) const {
  std::vector<std::string> objects;
  for (const Entry& entry : objects_) {
    if (entry.is_of_rollback == of_rollback)
      objects.push_back(std::string(entry.json).insert(entry.json.size() - 1, entry.readiness));
  }
  return fmt::format("[\n{}\n]", join(objects, ",\n"));
}

std::string RunReport::to_json(std::string_view command, DryRun dry_run, bool has_succeeded) const {
  constexpr std::array<std::string_view, 3> kDryRuns = {"none", "client", "server"};
  const std::string of_deploy =
      result_.empty() ? "" : fmt::format(R"("result":"{}","rollback":{},)", result_, objects_json(true));
  return fmt::format(
      "{{\"formatVersion\":1,\"command\":\"{}\",\"dryRun\":\"{}\",\"succeeded\":{},\"objects\":{},{}"
      "\"findings\":[\n{}\n]}}\n",
      command, kDryRuns[static_cast<std::size_t>(dry_run)], has_succeeded, objects_json(false), of_deploy,
      join(findings_, ",\n"));
}

std::string counters_json(const std::map<std::string, std::size_t>& counters) {
  Arena arena;
  MapBuilder object;
  for (const auto& [name, count] : counters)
    object.add(name, Value::of_integer(static_cast<std::int64_t>(count)));
  return to_json(object.build(arena)) + "\n";
}

}  // namespace kfast
