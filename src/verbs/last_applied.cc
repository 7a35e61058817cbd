#include "verbs/last_applied.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/plan.h"
#include "run/cluster_source.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

Result<> add_named_targets(Session& session, std::span<const std::string> words) {
  const bool shares_type = !contains(words[0], "/");
  if (shares_type && words.size() == 1) return fail("name an object too, as in deployment/web");
  session.run(session.discovery->complete(session.discovery->groups()));
  for (const std::string& word : words.subspan(shares_type ? 1 : 0)) {
    const auto [type, name] =
        shares_type ? std::pair<std::string_view, std::string_view>(words[0], word) : cut(word, '/');
    const Resource* resource = session.known.resources.find_by_any_name(type);
    if (resource == nullptr)
      return fail("the server has no resource type \"{}\"; kubectl api-resources lists them", type);
    if (name.empty() || !is_path_segment(name))
      return fail("\"{}\" is not the name of an object; write it as in deployment/web", name);
    session.add_target({resource, resource->is_namespaced ? session.default_namespace() : ""}, name);
  }
  return {};
}

struct Annotated {
  std::string annotation;
  std::string object;  // As JSON, for a client dry run.
};

// Fails the targets that do not exist, or lack the annotation and may not get one.
Task<> read_annotations(Session& session, const LastAppliedOptions& options, std::vector<Annotated>& found) {
  Outcomes& outcomes = session.outcomes;
  found.resize(session.targets.size());
  const LiveSource::Handler handler = [&](const Target& target, const Answer<Value>& live) {
    if (!live) return outcomes.fail(target, live.error());
    const std::string_view text = annotation(*live, kLastApplied).text();
    found[target.index] = {std::string(text), options.dry_run == DryRun::client ? to_json(*live) : ""};
    if (!live->exists()) {
      outcomes.fail(target,
                    target.finding(Severity::error, Rule::server_refusal,
                                   fmt::format("{} \"{}\" not found", target.resource->plural, target.name),
                                   "check the name and the namespace, or apply it first"));
    } else if (text.empty() && !options.creates_annotation) {
      outcomes.fail(target,
                    target.finding(Severity::error, Rule::unfinished,
                                   "it has no last-applied-configuration annotation; set-last-applied "
                                   "--create-annotation adds one"));
    }
  };
  ClusterSource source(session);
  const std::vector<Targets> groups = group_by_collection(outcomes.open_targets());
  const auto read_one = [&](std::size_t i) { return source.read(groups[i], handler); };
  co_await for_each_index(groups.size(), session.concurrency(), read_one);
}

Result<> open_and_read(Session& session, const LastAppliedOptions& options, std::vector<Annotated>& found) {
  Result<> result = session.open(options.names.empty() ? &options.input : nullptr, {});
  if (!result) return result;
  session.resolve();
  if (!options.names.empty()) result = add_named_targets(session, options.names);
  if (!result) return result;
  session.run(read_annotations(session, options, found));
  return session.is_over() ? Result<>(tl::unexpected(*session.client->failure())) : Result<>();
}

Task<> write_annotation(Session& session, const Target& target, Annotated& live, DryRun dry_run) {
  Arena arena;
  const std::string text = to_json(target.manifest) + "\n";
  if (live.annotation == text && target.first_definition == nullptr)
    co_return session.outcomes.conclude(target, Outcome::Action::unchanged);
  if (dry_run == DryRun::client)
    co_return session.outcomes.conclude(target, Outcome::Action::configured, std::move(live.object));
  Request request{
      .method = "PATCH", .path = path_of(target.collection(), target.name), .content_type = kMergePatchType};
  request.body = to_json(with_annotation(arena, {}, kLastApplied, Value::of_string(text)));
  add_query(request.path, "dryRun", dry_run == DryRun::server ? "All" : "");
  add_query(request.path, "fieldManager", "kubectl");
  const Answer<JsonDocument> written = co_await session.write_until_final(target, std::move(request));
  if (!written) co_return session.outcomes.fail(target, written.error());
  session.outcomes.conclude(target, Outcome::Action::configured, std::string(written->text()));
}

}  // namespace

RunSummary view_last_applied(const Caller& caller, const LastAppliedOptions& options) {
  Session session(caller);
  std::vector<Annotated> found;
  const Result<> result = open_and_read(session, options, found);
  if (result && !session.outcomes.has_found_fault()) {
    for (const Target* target : session.outcomes.open_targets())
      session.outcomes.conclude(*target, Outcome::Action::unchanged,
                                std::move(found[target->index].annotation));
  }
  return session.finish(result, "shown");
}

RunSummary set_last_applied(const Caller& caller, const LastAppliedOptions& options) {
  Session session(caller);
  std::vector<Annotated> found;
  Result<> result = open_and_read(session, options, found);
  if (result && session.outcomes.has_found_fault())
    result = fail("no annotation was set; correct the faults and run again");
  if (result) {
    const Targets targets = session.outcomes.open_targets();
    // One at a time if an object is named twice, so that the last definition wins.
    const std::size_t limit =
        std::ranges::any_of(targets, &Target::is_defined_again) ? 1 : session.concurrency();
    session.run(for_each_index(targets.size(), limit, [&](std::size_t i) {
      return write_annotation(session, *targets[i], found[targets[i]->index], options.dry_run);
    }));
  }
  return session.finish(result, "annotated");
}

}  // namespace kfast
