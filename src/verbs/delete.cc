#include "verbs/delete.h"

#include <algorithm>

#include "base/spelling.h"
#include "base/text.h"
#include "run/delete_changes.h"
#include "run/dry_run_sink.h"
#include "run/write_sink.h"

namespace kfast {
namespace {

// Whether the kind is unknown because its CRD is gone, and not because of a slip.
bool is_uninstalled(const Session& session, const Object& object) {
  if (is_builtin_group(object.group())) return false;
  const auto defines_it = [&](const Object& crd) {
    const Value spec = crd.root["spec"];
    return crd.is_crd() && spec["group"].text() == object.group() &&
           spec["names"]["kind"].text() == object.kind;
  };
  std::vector<std::string_view> kinds;
  for (const Resource* resource : session.known.resources.all()) {
    if (resource->group == object.group()) kinds.push_back(resource->kind);
  }
  // Under another version the object may well exist.
  if (std::ranges::count(kinds, object.kind) > 0) return false;
  return nearest_name(object.kind, kinds).empty() ||
         std::ranges::any_of(session.manifests.objects, defines_it);
}

bool is_confirmed(Session& session, const DeleteOptions& options) {
  const Targets targets = session.outcomes.open_targets();
  if (!options.confirm || targets.empty()) return true;
  std::vector<std::string> names;
  for (const Target* target : targets)
    names.push_back(fmt::format("{}/{}", to_lower(target->resource->group_kind()), target->name));
  if (options.confirm(names)) return true;
  for (const Target* target : targets) session.outcomes.conclude(*target, Outcome::Action::unchanged);
  return false;
}

Task<Result<>> delete_targets(Session& session, const DeleteOptions& options, Sink& sink) {
  const Clock::time_point deadline = session.deadline_after(options.timeout);
  Removals removals(session, sink);
  DeleteChanges changes(session, options.deletion, options.ignores_missing, sink, removals);
  for (const Targets& wave : waves_for_delete(session.outcomes.open_targets())) {
    const Graph graph = graph_for_delete(wave);
    co_await execute(session, graph, changes, sink);
    const bool is_last = session.outcomes.open_targets().empty();
    if (!options.waits || (is_last && session.outcomes.has_errors())) continue;
    const bool are_gone = co_await removals.wait_until_gone(deadline);
    if (!are_gone && !is_last) {
      co_return fail(
          "the rest was left in place, since the finalizers of the custom resources may need it; "
          "delete again once they are gone");
    }
  }
  co_return Result<>();
}

}  // namespace

std::unique_ptr<Sink> sink_for(Session& session, DryRun dry_run, const WriteOptions& options) {
  if (dry_run == DryRun::client) return std::make_unique<LocalSink>();
  if (dry_run == DryRun::server) return std::make_unique<DryRunSink>(session, options);
  return std::make_unique<WriteSink>(session, options);
}

RunSummary delete_objects(const Caller& caller, const DeleteOptions& options) {
  Session session(caller);
  Result<> result = session.open(&options.input, {.may_be_offline = options.dry_run == DryRun::client});
  if (!result) return session.finish(result, "deleted");
  if (!session.client) session.learn_crds();
  session.resolve([&](const Target& target) {
    if (!options.ignores_missing || !is_uninstalled(session, *target.object)) return false;
    session.outcomes.add(
        target, target.finding(Severity::warning, Rule::unknown_kind,
                               fmt::format("taken for gone, since the server does not have this kind of {}",
                                           target.object->group())));
    session.outcomes.conclude(target, Outcome::Action::unchanged);
    return true;
  });
  const std::unique_ptr<Sink> sink = sink_for(session, options.dry_run);
  if (is_confirmed(session, options)) result = session.run(delete_targets(session, options, *sink));
  return session.finish(result, "deleted");
}

}  // namespace kfast
