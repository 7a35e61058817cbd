#include "apply/requests.h"
#include "apply/watch.h"
#include "apply/writer.h"
#include "base/text.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// Whether the answer to a dry-run create leaves hope for a real one, once the old object is gone.
bool could_be_created(const Response& response) {
  const std::string message = response.ok() ? "" : Refusal::of(response).message;
  return response.ok() || response.has_status(409) || contains(message, "exceeded quota") ||
         contains(message, "already allocated") || contains(message, "does not support dry run");
}

Step creation_step(const Plan& plan) {
  return {.action = plan.action,
          .patch_type = plan.patch_type,
          .body = to_json(plan.body),
          .is_oversized = plan.is_oversized};
}

}  // namespace

Task<> Writer::replace(Item& item, const Refusal& refusal) {
  Client& client = *session_.client;
  Ledger& ledger = session_.ledger;
  const Answer<JsonDocument> old = co_await get_object(client, item.collection(), item.name);
  if (!old) co_return ledger.fail(item, old.error());
  item.uid = (*old)["metadata"]["uid"].text();
  Arena arena;
  const PlanOptions usual;
  const Result<Plan> plan = plan_object(arena, item.manifest, {}, *item.resource, nullptr, usual);

  // Nothing is deleted for a manifest that could not take its place.
  item.step = {.action = Plan::Action::create, .body = to_json(plan->body)};
  Request trial = step_request(item, job_);
  add_query(trial.path, "dryRun", "All");
  trial.is_repeatable = true;
  const Response verdict = co_await client.send(std::move(trial));
  if (!could_be_created(verdict))
    co_return ledger.fail(item, verdict.has_status(422) ? Refusal::of(verdict) : refusal);

  const Response deleted = co_await client.send(delete_request(item, job_.deletion, false));
  if (!deleted.ok() && !deleted.has_status(404)) co_return ledger.fail(item, Refusal::of(deleted));
  const Clock::time_point deadline = deadline_after(job_.timeout);
  while (true) {
    const Answer<JsonDocument> live = co_await get_object(client, item.collection(), item.name, true);
    if (live && (*live)["metadata"]["uid"].text() != item.uid) break;
    if (!live || Clock::now() > deadline) {
      const std::string cause = live ? "it is still there" : live.error().message;
      co_return ledger.fail(
          item,
          Ledger::finding(
              item, Severity::error,
              fmt::format("it was deleted to be replaced, but {}; apply again once it is gone", cause)));
    }
    co_await client.sleep(std::chrono::milliseconds(200));
  }

  item.step = creation_step(*plan);
  const Answer<JsonDocument> created = co_await create_for_sure(item);
  if (created) {
    item.uid = (*created)["metadata"]["uid"].text();
    if (job_.keep_objects) item.after = created->text();
    co_return record(item, Outcome::Action::configured);
  }
  item.step = {.action = Plan::Action::create,
               .body = to_json(with(arena, old->root(), {"metadata", "resourceVersion"}, {}))};
  const Answer<JsonDocument> restored = co_await create_for_sure(item);
  const std::string fate =
      restored ? "the old object was created again" : "the old object is gone: " + restored.error().message;
  ledger.fail(item,
              Ledger::finding(item, Severity::error, fmt::format("{}; {}", created.error().message, fate)));
}

// Goes on through an interruption, which would otherwise leave the object deleted.
Task<Answer<JsonDocument>> Writer::create_for_sure(Item& item) {
  Tries tries;
  while (true) {
    Request request = step_request(item, job_);
    request.must_finish = true;
    Response response = co_await session_.client->send(std::move(request), tries);
    if (!tries.is_unsettled) co_return parse_answer(std::move(response));
    Answer<JsonDocument> live = co_await get_object(*session_.client, item.collection(), item.name, true);
    if (!live || live->root().exists()) co_return live;
  }
}

}  // namespace kfast
