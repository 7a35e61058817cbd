#include "apply/last_applied.h"

#include <algorithm>

#include "apply/live_reads.h"
#include "apply/resolve.h"
#include "base/names.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

Result<> add_named_items(Session& session, std::span<const std::string> words) {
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
    Item& item = session.ledger.add_item();
    item.resource = resource;
    item.name = name;
    if (resource->is_namespaced) item.namespace_name = session.default_namespace();
  }
  return {};
}

// Leaves open the items that exist and have the annotation, or may get one, with its text as `after`.
Task<> read_annotations(Session& session, bool may_lack_it, bool keeps_live) {
  Ledger& ledger = session.ledger;
  LiveHandlers handlers;
  handlers.on_refusal = [&](Item& item, const Refusal& refusal) { ledger.fail(item, refusal); };
  handlers.on_live = [&](Item& item, Value live) {
    item.after = annotation(live, kLastApplied).text();
    if (keeps_live) item.before = to_json(live);
    if (!live.exists()) {
      ledger.fail(item,
                  Ledger::error(item, fmt::format("{} \"{}\" not found", item.resource->plural, item.name),
                                "check the name and the namespace, or apply it first"));
    } else if (item.after.empty() && !may_lack_it) {
      ledger.fail(item, Ledger::finding(item, Severity::error,
                                        "it has no last-applied-configuration annotation; set-last-applied "
                                        "--create-annotation adds one"));
    }
  };
  const std::vector<Group> groups = group_by_collection(ledger.open_items());
  const auto read_one = [&](std::size_t i) {
    return read_live(*session.client, groups[i][0]->collection(), groups[i], handlers);
  };
  co_await for_each_index(groups.size(), session.concurrency(), read_one);
}

Result<> open_and_read(Session& session, const LastAppliedOptions& options) {
  Result<> result = session.open(options.names.empty() ? &options.input : nullptr, {});
  if (result && !options.names.empty()) result = add_named_items(session, options.names);
  if (!result) return result;
  resolve_objects(session);
  session.run(read_annotations(session, options.creates_annotation, options.dry_run == DryRun::client));
  return session.is_over() ? Result<>(tl::unexpected(*session.client->failure())) : Result<>();
}

Task<> write_annotation(Session& session, Item& item, DryRun dry_run) {
  Arena arena;
  const std::string text = to_json(item.manifest) + "\n";
  if (item.after == text && item.first_definition == nullptr)
    co_return session.ledger.conclude(item, Outcome::Action::unchanged);
  if (dry_run == DryRun::client) {
    item.after = std::move(item.before);
  } else {
    Request request{.method = "PATCH", .path = item.path(), .content_type = kMergePatchType};
    request.body = to_json(with_annotation(arena, {}, kLastApplied, Value::of_string(text)));
    add_query(request.path, "dryRun", dry_run == DryRun::server ? "All" : "");
    add_query(request.path, "fieldManager", "kubectl");
    Response response = co_await session.client->send(std::move(request));
    if (!response.ok()) co_return session.ledger.fail(item, Refusal::of(response));
    item.after = std::move(response.body);
  }
  session.ledger.conclude(item, Outcome::Action::configured);
}

}  // namespace

RunSummary view_last_applied(const Caller& caller, const LastAppliedOptions& options) {
  Session session(caller);
  const Result<> result = open_and_read(session, options);
  if (result && !session.ledger.has_found_fault()) {
    for (Item* item : session.ledger.open_items()) session.ledger.conclude(*item, Outcome::Action::unchanged);
  }
  return session.finish(result, "shown");
}

RunSummary set_last_applied(const Caller& caller, const LastAppliedOptions& options) {
  Session session(caller);
  Result<> result = open_and_read(session, options);
  if (result && session.ledger.has_found_fault())
    result = fail("no annotation was set; correct the faults and run again");
  if (result) {
    const std::vector<Item*> items = session.ledger.open_items();
    // One at a time if an object is named twice, so that the last definition wins.
    const std::size_t limit = std::ranges::any_of(items, &Item::is_defined_again) ? 1 : session.concurrency();
    session.run(for_each_index(items.size(), limit, [&](std::size_t i) {
      return write_annotation(session, *items[i], options.dry_run);
    }));
  }
  return session.finish(result, "annotated");
}

}  // namespace kfast
