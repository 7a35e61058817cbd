#include "run/server_sink.h"

#include "base/text.h"
#include "merge/server_fields.h"
#include "run/server_side.h"

namespace kfast {
namespace {

void warn_after_server_side_apply(Outcomes& outcomes, const Target& target, Value result) {
  if (result["metadata"]["deletionTimestamp"].is_set())
    outcomes.add(target, target.finding(Severity::warning, Rule::being_deleted, "it is being deleted"));
  // Without a read before the write, a remnant cannot be told from what a webhook has set.
  const std::string_view account = target.makes_pods() ? account_left_behind(result, target.manifest) : "";
  if (account.empty()) return;
  outcomes.add(
      target, target.finding(
                  Severity::warning, Rule::leftover_field,
                  fmt::format("its Pods still run as the ServiceAccount {}, which the manifest does not name",
                              in_quotes(account)),
                  "set serviceAccountName, to default if they need no other"));
}

}  // namespace

Task<Answer<Receipt>> ServerSink::send(const Target& target, Change& change, Tries& tries) {
  Receipt receipt{.action = change.expected, .object = std::move(change.after)};
  if (change.is_sent()) {
    Response response;
    if (change.action == Change::Action::server_side_apply) {
      response = co_await apply_server_side(session_, target, change, options_);
    } else {
      response = co_await session_.write(target, request_for(target, change, options_), tries);
    }
    const bool is_new = response.status == 201;
    receipt.is_second_copy = response.may_have_landed;
    Answer<JsonDocument> answer = parse_answer(std::move(response));
    if (!answer) co_return pass_on(answer);
    receipt.answer = std::move(*answer);
    if (change.action == Change::Action::remove) co_return receipt;
    receipt.action = is_new ? Outcome::Action::created : Outcome::Action::applied;
    if (keeps_objects_) receipt.object = receipt.answer.text();
    if (!change.oversized && change.action == Change::Action::server_side_apply && !is_new)
      warn_after_server_side_apply(session_.outcomes, target, receipt.answer.root());
  }
  co_return receipt;
}

}  // namespace kfast
