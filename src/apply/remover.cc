#include "apply/remover.h"

#include "apply/requests.h"
#include "apply/stages.h"
#include "apply/watch.h"
#include "base/text.h"

namespace kfast {
namespace {

class Remover {
 public:
  Remover(Session& session, const Removal& removal)
      : session_(session),
        ledger_(session.ledger),
        removal_(removal),
        deadline_(deadline_after(removal.timeout)) {}

  Task<Result<>> run(const std::vector<Item*>& items) {
    const std::vector<Stage> stages = stages_for_delete(items);
    for (std::size_t i = 0; i < stages.size() && !session_.is_over(); ++i) {
      const Stage& stage = stages[i];
      if (i > 0 && stages[i - 1][0]->is_custom() && !stage[0]->is_custom()) {
        const bool are_gone = co_await wait_until_gone();
        if (!are_gone)
          co_return fail(
              "the rest was left in place, since the finalizers of the custom resources may need it; delete "
              "again once they are gone");
      }
      const auto remove_one = [&](std::size_t at) { return remove(*stage[at]); };
      co_await for_each_index(stage.size(), session_.concurrency(), remove_one);
    }
    if (!ledger_.has_errors()) co_await wait_until_gone();
    co_return Result<>();
  }

 private:
  Task<> remove(Item& item) {
    if (removal_.dry_run == DryRun::client) co_return ledger_.conclude(item, removal_.action);
    Response response = co_await session_.client->send(
        delete_request(item, removal_.deletion, removal_.dry_run == DryRun::server));
    ledger_.add_server_warnings(item, response.warnings);
    if (!response.ok()) co_return settle_refusal(item, response);
    if (removal_.waits && removal_.dry_run == DryRun::none) {
      // The server answers with a Status if the object is gone, and mostly with the object if it is not.
      const Answer<JsonDocument> answer = parse_answer(std::move(response));
      if (answer && (*answer)["metadata"]["deletionTimestamp"].is_set()) {
        item.uid = (*answer)["metadata"]["uid"].text();
        if (lingering_uids_.insert(item.uid).second) lingering_.push_back(&item);
      }
    }
    ledger_.conclude(item, removal_.action);
  }

  void settle_refusal(Item& item, const Response& response) {
    const bool is_missing = response.has_status(404);
    const bool went_with_its_home =
        item.home != nullptr && item.home->action == removal_.action && removal_.dry_run == DryRun::none;
    if (is_missing &&
        (response.may_have_landed || went_with_its_home || removal_.action == Outcome::Action::pruned)) {
      ledger_.conclude(item, removal_.action);
    } else if (is_missing && removal_.ignores_missing) {
      ledger_.conclude(item, Outcome::Action::unchanged);
    } else if (response.has_status(409) && !item.uid.empty() && contains(response.body, "UID")) {
      ledger_.fail(item,
                   Ledger::error(item, "not pruned: another object has taken this name since it was listed",
                                 "run again to judge the new one"));
    } else if (is_missing) {
      ledger_.fail(item,
                   Ledger::error(item, Refusal::of(response).message, "--ignore-not-found lets this pass"));
    } else {
      ledger_.fail(item, Refusal::of(response));
    }
  }

  Task<bool> wait_until_gone() {
    const std::vector<Item*> items = std::exchange(lingering_, {});
    std::map<std::size_t, std::string> finalizers;  // Of the items still there, by index.
    for (const Item* item : items) finalizers[item->index];
    Vigil vigil{deadline_, true};
    vigil.is_settled = [&](Item& item, Value live) {
      std::vector<std::string_view> names;
      for (const Value name : live["metadata"]["finalizers"].items()) names.push_back(name.text());
      finalizers[item.index] = join(names, ", ");
      const bool is_gone = live["metadata"]["uid"].text() != item.uid;
      if (is_gone) finalizers.erase(item.index);
      if (!finalizers.empty()) {
        const auto& [index, holders] = *finalizers.begin();
        const std::string why = holders.empty() ? "" : fmt::format(" (finalizers: {})", holders);
        ledger_.report_progress({ledger_.items()[index].label() + why}, items.size() - finalizers.size(),
                                items.size());
      }
      return is_gone;
    };
    // The right to look may just have been deleted.
    vigil.on_refusal = [&](Item& item, const Refusal& refusal) {
      finalizers.erase(item.index);
      ledger_.report(
          Ledger::finding(item, Severity::warning, "cannot tell whether it is gone: " + refusal.message));
    };
    if (!items.empty()) co_await keep_vigil(session_, items, vigil);
    for (const auto& [index, names] : finalizers) {
      const std::string_view when = session_.is_over() ? "still there" : "timed out waiting for it to go";
      ledger_.report(
          Ledger::error(ledger_.items()[index],
                        fmt::format("{}{}{}", when, names.empty() ? "" : "; its finalizers: ", names),
                        names.empty() ? "allow it a longer --timeout"
                                      : "check that their controllers run, or allow a longer --timeout"));
    }
    co_return finalizers.empty();
  }

  Session& session_;
  Ledger& ledger_;
  const Removal& removal_;
  Clock::time_point deadline_;
  std::vector<Item*> lingering_;
  std::set<std::string> lingering_uids_;  // An object may be named twice.
};

}  // namespace

Task<Result<>> remove_items(Session& session, const std::vector<Item*>& items, const Removal& removal) {
  Remover remover(session, removal);
  co_return co_await remover.run(items);
}

}  // namespace kfast
