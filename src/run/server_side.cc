#include "run/server_side.h"

#include <algorithm>

#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/ownership.h"
#include "merge/plan.h"
#include "merge/server_fields.h"
#include "run/advice.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

Request handover_request(const Target& target, std::string patch) {
  return {.method = "PATCH",
          .path = path_of(target.collection(), target.name),
          .body = std::move(patch),
          .content_type = kJsonPatchType};
}

bool conflicts_only_with_client_side(const Response& response) {
  if (!response.has_status(409)) return false;
  const std::vector<std::string> managers = Refusal::of(response).managers;
  return !managers.empty() && std::ranges::count(managers, kClientSideManager) == std::ssize(managers);
}

// A field that the manifest does not have must not be the cause of a conflict.
bool drop_added_account_field(const Target& target, Change& change) {
  const Result<JsonDocument> sent = JsonDocument::parse(change.body);
  Arena arena;
  const Value plain = sent ? without_added_account_field(arena, sent->root(), target.manifest) : Value();
  if (plain.exists()) change.body = to_json(plain);
  return plain.exists();
}

std::string for_version(std::string patch, std::string_view resource_version) {
  const JsonDocument parsed = JsonDocument::parse(std::move(patch)).value_or(JsonDocument());
  Arena arena;
  return to_json(
      with(arena, parsed.root(), {"metadata", "resourceVersion"}, Value::of_string(resource_version)));
}

bool needs_plain_patch(const Target& target, const Change::Oversized& oversized, const Response& applied,
                       bool is_dry_run) {
  if (oversized.plain_patch.empty() || applied.has_status(409)) return false;
  // A dry run cannot make the handover, so only a conflict in its answer counts.
  if (is_dry_run && !oversized.handover.empty()) return true;
  // The server's merge keeps defaults that no longer fit, and turns a map that it has emptied into null.
  return applied.has_status(422) && target.manifest["metadata"]["resourceVersion"].text().empty();
}

// Under an owner of its own the annotation survives the move, so that client-side apply can take over again.
std::string annotation_keeper(Value live) {
  Arena arena;
  const Value metadata = MapBuilder()
                             .add("name", live["metadata"]["name"])
                             .add("namespace", live["metadata"]["namespace"])
                             .build(arena);
  const Value bare = MapBuilder()
                         .add("apiVersion", live["apiVersion"])
                         .add("kind", live["kind"])
                         .add("metadata", metadata)
                         .build(arena);
  return to_json(with_annotation(arena, bare, kLastApplied, annotation(live, kLastApplied)));
}

// One try. Says whether anything was handed over, now or by an earlier try.
Task<Answer<bool>> hand_over(Session& session, const Target& target, std::string_view manager,
                             Answer<JsonDocument>& live, bool is_retry) {
  if (is_retry) live = co_await session.get(target.collection(), target.name);
  if (!live) co_return pass_on(live);
  if (!annotation(live->root(), kLastApplied).exists()) co_return false;
  if (manager == kServerSideManager && owners_of_last_applied(live->root(), "Apply").empty()) {
    Request keep = apply_request(target, annotation_keeper(live->root()), kLastAppliedKeeper, false);
    live = parse_answer(co_await session.write(target, std::move(keep)));
    if (!live) co_return pass_on(live);
  }
  std::string patch = handover_patch(live->root(), manager);
  if (patch.empty()) co_return is_retry;
  Request request = handover_request(target, std::move(patch));
  const Response response = co_await session.write(target, std::move(request));
  co_return response.ok() ? Answer<bool>(true) : tl::unexpected(Refusal::of(response));
}

Task<Response> move_from_client_side(Session& session, const Target& target, const Change& change,
                                     const WriteOptions& options, Response applied) {
  Answer<JsonDocument> live = parse_answer(applied);
  const auto attempt = [&](const History& history) {
    return hand_over(session, target, options.manager, live, history.retries + history.conflicts > 0);
  };
  const Situation situation{.jitter = target.index};
  const Answer<bool> has_moved =
      co_await session.retrier->persist<bool>(Operation::patch, attempt, situation);
  if (has_moved && !*has_moved) co_return applied;
  // Only now do the fields go that have left the manifest.
  if (has_moved) co_return co_await session.write(target, request_for(target, change, options));
  session.outcomes.add(
      target,
      target.finding(Severity::warning, Rule::leftover_field,
                     "fields that left it may remain, since the move from client-side apply failed: " +
                         reason_for(target, has_moved.error())));
  co_return applied;
}

}  // namespace

Task<Response> apply_server_side(Session& session, const Target& target, Change change,
                                 const WriteOptions& options) {
  // First, since the apply drops an annotation that has grown too large, and with it the clue to who owned
  // the fields.
  if (change.oversized && !change.oversized->handover.empty() && !options.is_dry_run) {
    Request request = handover_request(target, change.oversized->handover);
    Response handed_over = co_await session.write(target, std::move(request));
    if (!handed_over.ok()) co_return handed_over;
    if (const Answer<JsonDocument> live = parse_answer(std::move(handed_over)))
      change.preconditions.resource_version = (*live)["metadata"]["resourceVersion"].text();
  }
  Response response = co_await session.write(target, request_for(target, change, options));
  if ((change.oversized || options.manager == kServerSideManager) &&
      conflicts_only_with_client_side(response)) {
    change.forces_conflicts = true;
    response = co_await session.write(target, request_for(target, change, options));
  }
  if (response.has_status(409) && drop_added_account_field(target, change))
    response = co_await session.write(target, request_for(target, change, options));
  if (change.oversized && needs_plain_patch(target, *change.oversized, response, options.is_dry_run)) {
    const Change plain{
        .action = Change::Action::patch,
        .body = for_version(change.oversized->plain_patch, change.preconditions.resource_version),
        .patch_type = change.oversized->plain_patch_type,
        .oversized = Change::Oversized()};
    response = co_await session.write(target, request_for(target, plain, options));
    // Now it changes nothing, but records which fields are ours.
    if (response.ok() && !options.is_dry_run)
      response = co_await session.write(target, request_for(target, change, options));
  }
  if (!response.ok() || options.is_dry_run || change.oversized || !options.subresource.empty() ||
      !contains(response.body, kLastApplied))
    co_return response;
  co_return co_await move_from_client_side(session, target, change, options, std::move(response));
}

}  // namespace kfast
