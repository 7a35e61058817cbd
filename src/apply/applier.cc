#include "apply/applier.h"

#include <algorithm>

#include "apply/advice.h"
#include "apply/requests.h"
#include "base/text.h"

namespace kfast {
namespace {

Clock::duration pause_before_round(int round) { return std::chrono::milliseconds(10 << std::min(round, 6)); }

}  // namespace

Task<Result<>> Applier::run(
    std::function<Task<Result<>>()> before_writing) {  // NOLINT(performance-unnecessary-value-param)
  const std::vector<Item*> items = session_.ledger.open_items();
  std::vector<Stage> stages;
  if (job_.in_order) {
    for (Item* item : items) stages.push_back({item});
  } else {
    stages = stages_for_apply(items);
  }
  std::vector<Item*> in_stage_order;
  for (const Stage& stage : stages) in_stage_order.insert(in_stage_order.end(), stage.begin(), stage.end());

  std::vector<Task<>> reading;
  reading.push_back(preparer_.read_ahead(in_stage_order));
  Result<> result;
  if (job_.check_first) {
    co_await all_of(std::exchange(reading, {}));
    if (session_.ledger.has_found_fault())
      result = fail("--check-first found faults, so nothing was written; correct them and run again");
  }
  if (result) result = co_await before_writing();
  if (result) co_await run_stages(stages);
  co_await all_of(std::move(reading));
  if (writer_.local_count() > 0) {
    session_.ledger.report({.severity = Severity::note,
                            .message = fmt::format("{} checked locally, since the server lacks a Namespace, "
                                                   "CRD or other object that this input brings",
                                                   counted(writer_.local_count(), "object"))});
  }
  co_return result;
}

Task<> Applier::run_stages(const std::vector<Stage>& stages) {
  std::vector<std::size_t> first_index_after(stages.size(), SIZE_MAX);
  for (std::size_t i = stages.size(); i-- > 1;)
    first_index_after[i - 1] = std::min(first_index_after[i], stages[i].front()->index);
  for (std::size_t i = 0; i < stages.size() && !session_.is_over(); ++i) {
    Stage stage = stages[i];
    // The server stalls a create for two seconds while its CRD is new; the rest can use that time.
    std::stable_partition(stage.begin(), stage.end(),
                          [](const Item* item) { return item->crd != nullptr && item->crd->was_absent; });
    const auto apply_one = [&](std::size_t at) { return apply_item(*stage[at]); };
    co_await for_each_index(stage.size(), session_.concurrency(), apply_one);
    co_await give_second_chances(first_index_after[i]);
  }
}

Task<> Applier::apply_item(Item& item) {
  if (item.is_done() || session_.is_over()) co_return;
  const bool has_other_schema = item.crd != nullptr && item.crd->written_at && !item.crd->was_absent;
  if (job_.writes() && (has_other_schema || item.first_definition != nullptr))
    co_await preparer_.outdate_once_read(item);
  if (job_.validation != Validation::strict) co_await wait_for_new_schema(item);
  for (int round = 0;; ++round) {
    const Clock::time_point tried_at = Clock::now();
    const std::optional<Refusal> refusal = co_await writer_.write(item);
    if (!refusal) co_return patience_.note_write(item);
    if (patience_.waits_out(item, *refusal)) {
      ++session_.counters.retries;
      co_await session_.client->sleep(pause_before_round(round));
      Preparer::outdate(item);
    } else if (job_.is_diff && patience_.misses_new_object(*refusal)) {
      item.lacks_prerequisite = true;
      Preparer::outdate(item);
    } else if (job_.writes() && Patience::depends_on_others(*refusal)) {
      refused_.push_back({&item, *refusal, tried_at});
      co_return;
    } else {
      co_return co_await give_up_on(item, *refusal);
    }
  }
}

// Without strict validation the old schema would drop the new fields and call that a success.
Task<> Applier::wait_for_new_schema(Item& item) {
  for (int round = 0; Patience::may_meet_old_schema(item); ++round) {
    co_await preparer_.prepare(item);
    if (item.state != Item::State::planned || item.step.action == Plan::Action::nothing) co_return;
    const Response response = co_await session_.client->send(step_request(item, job_, true));
    if (response.ok() || !Refusal::of(response).names_unknown_field()) co_return;
    co_await session_.client->sleep(pause_before_round(round));
  }
}

Task<> Applier::give_second_chances(std::size_t first_index_to_come) {
  const auto has_hope = [&](const Refused& one) { return patience_.has_news_since(one.tried_at); };
  for (int round = 0; !session_.is_over() && std::ranges::any_of(refused_, has_hope); ++round) {
    co_await session_.client->sleep(pause_before_round(round));
    std::vector<Refused> waiting = std::exchange(refused_, {});
    std::ranges::sort(waiting, {}, [](const Refused& one) { return one.item->index; });
    for (Refused& one : waiting) {
      if (has_hope(one)) {
        ++session_.counters.retries;
        Preparer::outdate(*one.item);
        co_await apply_item(*one.item);
      } else {
        refused_.push_back(std::move(one));
      }
    }
  }
  // What stands before an item in the input may stand after it in the stages, and cure it yet.
  std::vector<Refused> waiting = std::exchange(refused_, {});
  for (Refused& one : waiting) {
    if (one.item->index > first_index_to_come && !one.item->is_defined_again && !session_.is_over()) {
      refused_.push_back(std::move(one));
    } else {
      co_await give_up_on(*one.item, one.refusal);
    }
  }
}

Task<> Applier::give_up_on(Item& item, const Refusal& refusal) {
  const bool is_field_conflict = refusal.status == 409 && !refusal.causes.empty();
  if (job_.force && !item.was_absent && !is_field_conflict &&
      (refusal.status == 422 || refusal.status == 409)) {
    co_await writer_.replace(item, refusal);
    patience_.note_write(item);
  } else if (refusal.status == 404 && item.crd != nullptr && item.crd->was_absent && !item.crd->written_at) {
    session_.ledger.fail(
        item, Ledger::error(item, fmt::format("it needs {}, which has not been applied", item.crd->label()),
                            "correct that first"));
  } else if (is_field_conflict) {
    Finding finding = Ledger::finding(item, refusal);
    // The server gives each field a line.
    replace_all(finding.message, ":\n- ", ": ");
    replace_all(finding.message, "\n- ", ", ");
    replace_all(finding.message, "\n", "; ");
    finding.hint = job_.server_side ? "take these fields with --force-conflicts, or leave them out"
                                    : "--overwrite=false forbids taking them";
    session_.ledger.fail(item, std::move(finding));
  } else if (refusal.is_about_decoding()) {
    Finding finding = Ledger::finding(item, refusal);
    pin_down(finding, co_await preparer_.find_undecodable(item, refusal));
    session_.ledger.fail(item, std::move(finding));
  } else {
    session_.ledger.fail(item, refusal);
  }
}

}  // namespace kfast
