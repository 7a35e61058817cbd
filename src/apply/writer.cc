#include "apply/writer.h"

#include "apply/requests.h"
#include "apply/server_side.h"
#include "manifest/metadata.h"
#include "merge/migration.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

using Action = Outcome::Action;

// A dry run leaves resourceVersion alone, so the objects themselves must be compared.
bool differs_from(Value result, const std::string& before) {
  Arena arena;
  const Result<JsonDocument> live = JsonDocument::parse(before);
  return !live || without_managed_fields(arena, live->root()) != without_managed_fields(arena, result);
}

std::string after_migration(const Item& item, std::string answer, std::string_view manager,
                            const KindSchema* schema) {
  Arena arena;
  const Result<JsonDocument> live = JsonDocument::parse(item.before);
  if (!live || !annotation(live->root(), kLastApplied).exists()) return answer;
  const Result<JsonDocument> result = JsonDocument::parse(answer);
  if (!result) return answer;
  return to_json(
      without_fields_left_behind(arena, result->root(), live->root(), item.manifest, manager, schema));
}

// Spread out, so that writers who collided do not collide again.
Clock::duration pause_after_conflict(int conflicts, std::size_t index) {
  return std::chrono::milliseconds(
      conflicts < 2 ? 0 : (10 << std::min(conflicts - 2, 6)) * (8 + index * 7 % 8) / 8);
}

}  // namespace

Task<std::optional<Refusal>> Writer::write(Item& item) {
  constexpr int kMostConflicts = 12;
  Tries tries;
  Doubt doubt;
  for (int conflicts = 0;; Preparer::outdate(item)) {
    co_await preparer_.prepare(item);
    if (item.state != Item::State::planned) {
      session_.ledger.abandon(item, !item.is_done() && tries.is_unsettled);
      co_return std::nullopt;
    }
    if (item.step.action == Plan::Action::nothing || item.step.is_local) {
      conclude_unsent(item, doubt);
      co_return std::nullopt;
    }
    Response response;
    if (item.step.action == Plan::Action::server_side_apply) {
      response = co_await apply_server_side(session_, job_, item);
    } else {
      response = co_await session_.client->send(step_request(item, job_), tries);
    }
    session_.ledger.add_server_warnings(item, response.warnings);
    if (response.may_have_landed && job_.writes()) {
      doubt.may_have_created = doubt.may_have_created || item.was_absent;
      if (doubt.version_before.empty()) doubt.version_before = item.step.resource_version;
    }
    if (response.ok()) {
      if (job_.server_side && !job_.writes() && job_.subresource.empty() && !item.before.empty()) {
        const KindSchema* schema = session_.known.schemas.find(item.object->api_version, item.object->kind);
        response.body = after_migration(item, std::move(response.body), job_.manager(), schema);
      }
      conclude_written(item, std::move(response), doubt);
      co_return std::nullopt;
    }
    if (tries.is_unsettled) continue;
    Refusal refusal = Refusal::of(response);
    refusal.may_have_landed = refusal.may_have_landed && job_.writes();
    if (!is_stale(item, refusal) || ++conflicts > kMostConflicts) co_return refusal;
    ++session_.counters.retries;
    co_await session_.client->sleep(pause_after_conflict(conflicts, item.index));
  }
}

// Someone created, changed or deleted the object since it was read, or wrote to its quota.
bool Writer::is_stale(const Item& item, const Refusal& refusal) const {
  if (refusal.status == 404) return item.step.action == Plan::Action::patch;
  if (refusal.status != 409 || !refusal.causes.empty()) return false;
  const std::string_view demanded = item.manifest["metadata"]["resourceVersion"].text();
  return item.step.action == Plan::Action::create || demanded.empty() ||
         demanded == item.step.resource_version;
}

void Writer::conclude_unsent(Item& item, const Doubt& doubt) {
  const Step& step = item.step;
  if (step.is_local && job_.dry_run == DryRun::server) {
    // Its prerequisite stands in an earlier stage.
    for (const Item* needed : {item.home, item.crd}) {
      if (needed != nullptr && needed->was_absent && needed->has_failed()) {
        return session_.ledger.fail(
            item, Ledger::error(item, fmt::format("it needs {}, which failed", needed->label()),
                                "correct that first"));
      }
    }
    ++local_count_;
  }
  const bool has_changed =
      step.changes || (!doubt.version_before.empty() && doubt.version_before != step.resource_version);
  record(item, item.was_absent || doubt.may_have_created ? Action::created
               : has_changed                             ? Action::configured
                                                         : Action::unchanged);
}

void Writer::conclude_written(Item& item, Response response, const Doubt& doubt) {
  const bool is_new = response.status == 201 || doubt.may_have_created;
  const Answer<JsonDocument> result = parse_answer(std::move(response));
  if (!result) return session_.ledger.fail(item, result.error());
  const Value metadata = (*result)["metadata"];
  const std::string& version_before =
      doubt.version_before.empty() ? item.step.resource_version : doubt.version_before;
  item.uid = metadata["uid"].text();
  if (job_.keep_objects || job_.is_diff) item.after = result->text();
  Action action = is_new ? Action::created : Action::applied;
  if (!is_new && !version_before.empty()) {
    const bool has_changed = job_.writes() ? metadata["resourceVersion"].text() != version_before
                                           : differs_from(result->root(), item.before);
    action = has_changed ? Action::configured : Action::unchanged;
  }
  if (!job_.is_diff) item.before = std::string();
  record(item, action);
}

void Writer::record(Item& item, Action action) {
  if (item.step.is_oversized && action != Action::unchanged) {
    item.findings.push_back(
        Ledger::finding(item, Severity::note,
                        "applied server-side, since it is or was too large for the last-applied annotation"));
  }
  if (job_.writes() && action != Action::unchanged) {
    item.written_at = Clock::now();
    if (item.first_definition != nullptr) item.first_definition->written_at = item.written_at;
  }
  session_.ledger.conclude(item, action);
}

}  // namespace kfast
