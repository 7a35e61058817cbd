#include "apply/server_side.h"

#include <algorithm>

#include "apply/requests.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

Request handover_request(const Item& item, std::string patch) {
  return {.method = "PATCH", .path = item.path(), .body = std::move(patch), .content_type = kJsonPatchType};
}

bool conflicts_only_with_client_side(const Response& response) {
  if (!response.has_status(409)) return false;
  const Refusal refusal = Refusal::of(response);
  const std::string own = fmt::format("conflict with \"{}\"", kClientSideManager);
  return !refusal.causes.empty() && std::ranges::all_of(refusal.causes, [&](const Refusal::Cause& cause) {
    return cause.message.starts_with(own) && !contains(cause.message, "subresource");
  });
}

bool needs_stand_in(const Item& item, const ApplyJob& job, const Response& applied) {
  if (item.step.stand_in.empty() || applied.has_status(409)) return false;
  // A dry run cannot make the handover, so only a conflict in its answer counts.
  if (!job.writes() && !item.step.handover.empty()) return true;
  // The server's merge keeps defaults that no longer fit, and turns a map that it has emptied into null.
  return applied.has_status(422) && item.manifest["metadata"]["resourceVersion"].text().empty();
}

Request stand_in_request(Item item, const ApplyJob& job) {
  item.step.action = Plan::Action::patch;
  item.step.patch_type = item.step.stand_in_type;
  item.step.body = std::move(item.step.stand_in);
  return step_request(item, job);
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

// Says whether anything was handed over.
Task<Answer<bool>> migrate(Client& client, const Item& item, std::string_view manager,
                           Answer<JsonDocument> live) {
  constexpr int kTries = 5;
  if (!live || !annotation(live->root(), kLastApplied).exists()) co_return false;
  if (manager == kServerSideManager && owners_of_last_applied(live->root(), "Apply").empty()) {
    Request keep = apply_request(item.path(), annotation_keeper(live->root()), "kubectl-last-applied", false);
    live = parse_answer(co_await client.send(std::move(keep)));
  }
  for (int tries = 1; live; ++tries) {
    std::string patch = handover_patch(live->root(), manager);
    if (patch.empty()) co_return tries > 1;
    Request request = handover_request(item, std::move(patch));
    const Response response = co_await client.send(std::move(request));
    if (response.ok()) co_return true;
    if (!response.has_status(409) || tries == kTries) co_return tl::unexpected(Refusal::of(response));
    live = co_await get_object(client, item.collection(), item.name);
  }
  co_return pass_on(live);
}

}  // namespace

Task<Response> apply_server_side(Session& session, const ApplyJob& job, Item& item) {
  Client& client = *session.client;
  Step& step = item.step;
  // First, since the apply drops an annotation that has grown too large, and with it the clue to who owned
  // the fields.
  if (!step.handover.empty() && job.writes()) {
    Request request = handover_request(item, step.handover);
    Response handed_over = co_await client.send(std::move(request));
    if (!handed_over.ok()) co_return handed_over;
  }
  Response response = co_await client.send(step_request(item, job));
  if ((step.is_oversized || job.manager() == kServerSideManager) &&
      conflicts_only_with_client_side(response)) {
    step.forces = true;
    response = co_await client.send(step_request(item, job));
  }
  if (needs_stand_in(item, job, response)) {
    Request request = stand_in_request(item, job);
    response = co_await client.send(std::move(request));
    // Now it changes nothing, but records which fields are ours.
    if (response.ok() && job.writes()) response = co_await client.send(step_request(item, job));
  }
  if (!response.ok() || !job.writes() || step.is_oversized || !job.subresource.empty() ||
      !contains(response.body, kLastApplied))
    co_return response;

  const Answer<bool> has_moved = co_await migrate(client, item, job.manager(), parse_answer(response));
  if (has_moved && !*has_moved) co_return response;
  Refusal refusal = has_moved ? Refusal() : has_moved.error();
  if (has_moved) {
    // Only now do the fields go that have left the manifest.
    Response again = co_await client.send(step_request(item, job));
    if (again.ok()) co_return again;
    refusal = Refusal::of(again);
  }
  response.warnings.push_back(
      fmt::format("fields that left {} may remain, since the move from client-side apply failed: {}",
                  item.label(), refusal.message));
  co_return response;
}

}  // namespace kfast
