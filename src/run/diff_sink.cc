#include "run/diff_sink.h"

namespace kfast {

Task<Answer<Receipt>> DiffSink::submit(const Target& target, Change& change, Attempts& attempts) {
  if (change.action == Change::Action::remove) {
    sides_.push_back({&target, change.expected, std::move(change.after), ""});
    co_return Receipt{change.expected};
  }
  Answer<Receipt> receipt = co_await DryRunSink::submit(target, change, attempts);
  if (!receipt) {
    // Planned again, it is local.
    if (new_names_.contains(receipt.error().missing) && lacking_.insert(&target).second)
      co_return tl::unexpected(Refusal{.kind = Refusal::Kind::conflict});
    co_return receipt;
  }
  const std::string& kind = target.resource->kind;
  if (receipt->action == Outcome::Action::created &&
      (kind.ends_with("Role") || kind.ends_with("Class") || target.is("", "ServiceAccount")))
    new_names_.insert(target.name);
  if (!target.is_defined_again && !(change.before.empty() && receipt->object.empty()))
    sides_.push_back(
        {&target, receipt->action, std::move(change.before), std::exchange(receipt->object, {})});
  co_return receipt;
}

}  // namespace kfast
