#include "run/dry_run_sink.h"

#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/migration.h"
#include "value/json_writer.h"

namespace kfast {

DryRunSink::DryRunSink(Session& session, WriteOptions options, bool keeps_objects)
    : ServerSink(session, options, keeps_objects) {
  options_.is_dry_run = true;
}

Task<Answer<Receipt>> DryRunSink::submit(const Target& target, Change& change, Attempts& attempts) {
  if (change.is_local) {
    for (const Target* needed : {target.own_namespace, target.crd}) {
      if (!session_.outcomes.is(needed, Outcome::Action::failed)) continue;
      session_.outcomes.add(target, target.finding(Severity::error, Rule::unfinished,
                                                   fmt::format("it needs {}, which failed", needed->label()),
                                                   "correct that first"));
      co_return Receipt{Outcome::Action::failed};
    }
    ++local_count_;
  }
  Answer<Receipt> receipt = co_await send(target, change, attempts.tries);
  if (!receipt) {
    receipt.error().may_have_landed = false;
  } else if (receipt->action == Outcome::Action::applied && !change.before.empty()) {
    compare(target, change, *receipt);
  }
  co_return receipt;
}

// A dry run leaves resourceVersion alone, so the objects themselves must be compared.
void DryRunSink::compare(const Target& target, const Change& change, Receipt& receipt) {
  const Result<JsonDocument> live = JsonDocument::parse(change.before);
  if (!live) return;
  Arena arena;
  Value result = receipt.answer.root();
  if (change.action == Change::Action::server_side_apply && !change.oversized &&
      options_.subresource.empty() && annotation(live->root(), kLastApplied).exists()) {
    result =
        without_fields_left_behind(arena, result, live->root(), target.manifest, options_.manager,
                                   *target.resource, session_.schemas.find(target), session_.known.minor);
    if (keeps_objects_) receipt.object = to_json(result);
  }
  const bool is_same = without_managed_fields(arena, live->root()) == without_managed_fields(arena, result);
  receipt.action = is_same ? Outcome::Action::unchanged : Outcome::Action::configured;
}

void DryRunSink::report_local_count() {
  if (local_count_ == 0) return;
  session_.outcomes.report({.severity = Severity::note,
                            .message = fmt::format("{} checked locally, since the server lacks a Namespace, "
                                                   "CRD or other object that this input brings",
                                                   counted(local_count_, "object")),
                            .rule = id_of(Rule::not_checked)});
}

}  // namespace kfast
