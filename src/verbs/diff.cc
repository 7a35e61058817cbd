#include "verbs/diff.h"

#include "base/pipeline.h"
#include "manifest/metadata.h"
#include "manifest/secrets.h"
#include "run/diff_sink.h"
#include "value/edit.h"
#include "value/yaml_writer.h"
#include "verbs/apply_steps.h"

namespace kfast {
namespace {

std::string diff_file_name(const Target& target) {
  const Resource& resource = *target.resource;
  return fmt::format("{}{}{}.{}.{}.{}", resource.group, resource.group.empty() ? "" : ".", resource.version,
                     resource.kind, target.namespace_name, target.name);
}

JsonDocument parsed_or_absent(std::string json) {
  Result<JsonDocument> document = JsonDocument::parse(std::move(json));
  return document ? std::move(*document) : JsonDocument();
}

Comparison compare(DiffSink::Sides& json, const DiffOptions& options) {
  Arena arena;
  const JsonDocument after = parsed_or_absent(std::move(json.after));
  const JsonDocument before = parsed_or_absent(std::move(json.before));
  const bool is_unsent = json.action == Outcome::Action::unchanged && !before.root().exists();
  std::pair sides(is_unsent ? after.root() : before.root(), after.root());
  // kubectl shows those of a pruned object regardless.
  if (!options.shows_managed_fields && json.action != Outcome::Action::pruned) {
    for (Value* side : {&sides.first, &sides.second}) *side = without_managed_fields(arena, *side);
  }
  if (json.target->may_be_secret() && !options.shows_secrets) {
    sides = masked_secrets(arena, sides.first, sides.second, json.target->manifest);
    if (!sides.first.exists()) sides.first = Value::null();
  }
  return {sides.first.exists() ? to_yaml(sides.first) : "",
          sides.second.exists() ? to_yaml(sides.second) : ""};
}

}  // namespace

RunSummary diff_objects(const Caller& caller, const DiffOptions& options, Comparisons& comparisons) {
  ApplyOptions dry_run = options;
  dry_run.dry_run = DryRun::server;
  dry_run.validation = Validation::warn;
  dry_run.keep_objects = options.keeps_equal;
  PlanSettings settings = plan_settings(dry_run);
  settings.is_diff = true;

  Session session(caller);
  DiffSink sink(session, write_options(dry_run));
  Result<> result = check_options(dry_run);
  if (result) result = apply_input(session, dry_run, settings, sink);
  sink.report_local_count();
  RunSummary summary = session.finish(result, "compared");
  if (session.outcomes.has_errors()) return summary;
  using Named = std::pair<std::string, Comparison>;
  std::span<DiffSink::Sides> rest = sink.sides();
  const auto next = [&]() -> std::optional<DiffSink::Sides*> {
    if (rest.empty()) return std::nullopt;
    return std::exchange(rest, rest.subspan(1)).data();
  };
  Pipeline<DiffSink::Sides*, Named>(
      next,
      [&](DiffSink::Sides* sides) { return Named(diff_file_name(*sides->target), compare(*sides, options)); },
      [&](Named one) { comparisons[std::move(one.first)] = std::move(one.second); })
      .run();
  return summary;
}

}  // namespace kfast
