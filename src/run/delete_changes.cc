#include "run/delete_changes.h"

#include "run/advice.h"

namespace kfast {

Task<Answer<Change>> DeleteChanges::take(const Target& /*target*/, History& /*history*/) {
  co_return Change{
      .action = Change::Action::remove, .expected = Outcome::Action::deleted, .deletion = deletion_};
}

Task<> DeleteChanges::give_up(const Target& target, const Refusal& refusal) {
  using enum Refusal::Kind;
  Outcomes& outcomes = session_.outcomes;
  const bool went_with_its_namespace =
      sink_.writes() && outcomes.is(target.own_namespace, Outcome::Action::deleted);
  if (refusal.kind != not_found && refusal.kind != missing_namespace &&
      (refusal.kind != not_served || refusal.status != 404)) {
    outcomes.fail(target, refusal);
  } else if (refusal.may_have_landed || went_with_its_namespace) {
    outcomes.conclude(target, Outcome::Action::deleted);
  } else if (ignores_missing_) {
    outcomes.conclude(target, Outcome::Action::unchanged);
  } else {
    outcomes.fail(target, target.finding(Severity::error, Rule::server_refusal, reason_for(target, refusal),
                                         "--ignore-not-found lets this pass"));
  }
  co_return;
}

}  // namespace kfast
