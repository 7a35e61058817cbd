#include "run/replacer.h"

#include "base/text.h"
#include "manifest/metadata.h"
#include "run/advice.h"
#include "run/watch.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// Whether the refusal of a dry-run create leaves hope for a real one, once the old object is gone.
bool is_due_to_old_object(Refusal::Kind kind) {
  using enum Refusal::Kind;
  return kind == already_exists || kind == quota_exceeded || kind == already_allocated || kind == conflict ||
         kind == no_dry_run;
}

std::string with_replicas_of(Value old, std::string body) {
  const JsonDocument object = JsonDocument::parse(std::move(body)).value_or(JsonDocument());
  Arena arena;
  return to_json(with(arena, object.root(), {"spec", "replicas"}, old["spec"]["replicas"]));
}

}  // namespace

Finding Replacer::refusal_of_guard(const Target& target, const Ruling& ruling,
                                   std::string_view why_needed) const {
  std::string_view hint = "keep the live value, or give --allow-data-loss";
  if (options_.spares_data && ruling.objection != Ruling::Objection::data_loss) {
    hint = "keep the live value, or delete it by name";
  } else if (ruling.objection == Ruling::Objection::needed) {
    hint = "--cascade=orphan keeps what it owns";
  }
  return target.finding(Severity::error, Rule::delete_guard,
                        fmt::format("{} does not delete it, since {}{}{}", agent(), ruling.reason,
                                    why_needed.empty() ? "" : "; it cannot be patched: ", why_needed),
                        hint);
}

bool Replacer::may_replace(const Target& target) const {
  return hooks_.creation_of ? hooks_.creation_of(target).is_sent() : settings_.replaces(target);
}

Task<Finding> Replacer::review(const Target& target) {
  const Answer<JsonDocument> old = co_await session_.get(target.collection(), target.name);
  if (!old) co_return finding_for(target, old.error());
  const Ruling ruling = co_await ask_guard(target, old->root());
  co_return ruling.allows() ? target.finding(Severity::note, Rule::replacement,
                                             fmt::format("it cannot be patched, so {} replaces it", agent()))
                            : refusal_of_guard(target, ruling, "");
}

Task<std::optional<Receipt>> Replacer::replace(const Target& target, const Refusal& refusal,
                                               Attempts& attempts) {
  Outcomes& outcomes = session_.outcomes;
  const Answer<JsonDocument> old = co_await session_.get(target.collection(), target.name);
  if (!old) outcomes.fail(target, old.error());
  if (!old || !old->root().exists()) co_return std::nullopt;

  // Nothing is deleted for a manifest that could not take its place.
  Change creation = creation_of(target);
  if (target.is_autoscaled) creation.body = with_replicas_of(old->root(), std::move(creation.body));
  Change trial = creation;
  trial.action = Change::Action::create;
  const Answer<JsonDocument> verdict = co_await send(target, trial, true);
  if (!verdict && !is_due_to_old_object(verdict.error().kind)) {
    outcomes.fail(target, verdict.error());
    co_return std::nullopt;
  }
  const Ruling ruling = co_await ask_guard(target, old->root());
  if (session_.is_over()) co_return std::nullopt;
  if (!ruling.allows()) {
    outcomes.fail(target, refusal_of_guard(target, ruling, reason_for(target, refusal)));
    co_return std::nullopt;
  }

  const Value metadata = (*old)["metadata"];
  Change removal{.action = Change::Action::remove, .deletion = options_.deletion};
  removal.preconditions.uid = metadata["uid"].text();
  const Answer<JsonDocument> deleted = co_await send(target, removal, false);
  if (!deleted && deleted.error().kind != Refusal::Kind::not_found) {
    outcomes.fail(target, deleted.error());
    co_return std::nullopt;
  }
  const bool is_gone = co_await wait_until_gone(target, removal.preconditions.uid);
  session_.log.add(target, Outcome::Action::deleted, session_.scheduler.now());
  if (!is_gone) co_return std::nullopt;

  Answer<JsonDocument> created = co_await create_for_sure(target, creation);
  if (!created && created.error().kind != Refusal::Kind::already_exists) {
    co_await restore(target, old->root(), created.error());
  } else {
    outcomes.add(target, target.finding(Severity::note, Rule::replacement,
                                        fmt::format("replaced: {} deleted it and created it anew", agent())));
    attempts.version_before = metadata["resourceVersion"].text();
    session_.log.add(target, Outcome::Action::configured, session_.scheduler.now());
    if (target.resource->is_crd()) session_.known.resources.serve(target.manifest);
  }
  co_await create_again(target, ruling.taken_along);
  if (!created) co_return std::nullopt;
  std::string object(settings_.keeps_after ? created->text() : "");
  co_return Receipt{Outcome::Action::configured, std::move(*created), std::move(object)};
}

Task<Ruling> Replacer::ask_guard(const Target& target, Value old) {
  const ObjectSummary object = ObjectSummary::of(*target.resource, old);
  const GuardRules rules{GuardRules::Purpose::replace, options_.allows_data_loss,
                         options_.deletion.cascade == Deletion::Cascade::orphan, options_.spares_data};
  const std::span<const ObjectSummary> objects(&object, 1);
  std::vector<Ruling> rulings = co_await surveyor_.rule_on(objects, rules);
  co_return std::move(rulings[0]);
}

Change Replacer::creation_of(const Target& target) const {
  Change creation = hooks_.creation_of ? hooks_.creation_of(target) : Change();
  return creation.is_sent() ? creation : plan_change(target, {}, settings_);
}

Task<Answer<JsonDocument>> Replacer::send(const Target& target, const Change& change, bool is_dry_run) {
  WriteOptions options = options_.write;
  options.is_dry_run = is_dry_run;
  return session_.write_until_final(target, request_for(target, change, options));
}

// Goes on through an interruption, which would otherwise leave the object deleted.
Task<bool> Replacer::wait_until_gone(const Target& target, std::string_view uid) {
  using namespace std::chrono_literals;
  const Clock::time_point deadline = session_.deadline_after(options_.timeout);
  Clock::time_point tell_at = session_.scheduler.now() + 3s;
  const auto read = [&](const History& /*history*/) {
    return get_object(*session_.client, target.collection(), target.name, true);
  };
  const Situation situation{.deleted_at = session_.scheduler.now()};
  std::string holders;
  for (auto pause = 10ms;; pause = std::min(pause * 2, 200ms)) {
    const Answer<JsonDocument> live =
        co_await session_.retrier->persist<JsonDocument>(Operation::read, read, situation);
    if (live && (*live)["metadata"]["uid"].text() != uid) co_return true;
    if (live) holders = finalizers_of(live->root());
    const std::string state =
        holders.empty() ? "it is still there" : fmt::format("it is held by the finalizers {}", holders);
    if (!live || session_.scheduler.now() > deadline) {
      const bool is_unreadable = !live && live.error().kind != Refusal::Kind::abandoned;
      session_.outcomes.fail(
          target,
          target.finding(Severity::error, Rule::replacement,
                         fmt::format("it was deleted to be replaced, but {}; it will be gone until it is "
                                     "applied again",
                                     is_unreadable ? reason_for(target, live.error()) : state)));
      co_return false;
    }
    if (session_.scheduler.now() > tell_at) {
      session_.outcomes.report(target.finding(Severity::note, Rule::replacement,
                                              "deleted to be replaced; waiting, since " + state));
      tell_at = session_.scheduler.now() + 30s;
    }
    co_await session_.client->sleep(pause);
  }
}

// So does this.
Task<Answer<JsonDocument>> Replacer::create_for_sure(const Target& target, const Change& change) {
  Tries tries;
  bool is_in_doubt = false;
  const auto attempt = [&](const History& /*history*/) {
    return try_create(target, change, tries, is_in_doubt);
  };
  Situation situation = session_.log.situation_of(&target);
  situation.deleted_at = session_.scheduler.now();
  co_return co_await session_.retrier->persist<JsonDocument>(Operation::other, attempt, situation);
}

Task<Answer<JsonDocument>> Replacer::try_create(const Target& target, const Change& change, Tries& tries,
                                                bool& is_in_doubt) {
  if (is_in_doubt) {
    Answer<JsonDocument> live = co_await get_object(*session_.client, target.collection(), target.name, true);
    if (!live || live->root().exists()) co_return live;
  }
  Request request = request_for(target, change, options_.write);
  request.must_finish = true;
  Response response = co_await session_.write(target, std::move(request), tries);
  is_in_doubt = response.may_have_landed;
  if (!response.is_unsettled) tries = {};
  co_return parse_answer(std::move(response));
}

Task<> Replacer::restore(const Target& target, Value old, const Refusal& refusal) {
  Arena arena;
  const Change creation{.action = Change::Action::create,
                        .body = to_json(with(arena, old, {"metadata", "resourceVersion"}, {}))};
  const Answer<JsonDocument> restored = co_await create_for_sure(target, creation);
  session_.outcomes.fail(
      target, target.finding(Severity::error, Rule::replacement,
                             fmt::format("it was deleted to be replaced, and {}; the new one was refused: {}",
                                         restored ? "the old object was created again"
                                                  : "it is gone until it is applied again",
                                         reason_for(target, refusal))));
}

// Those whose turn is still to come are read again then.
Task<> Replacer::create_again(const Target& replaced, const Targets& taken_along) {
  for (const Target* target : taken_along) {
    if (!session_.outcomes.is_done(*target) || session_.outcomes.is(target, Outcome::Action::failed))
      continue;
    const Change creation = creation_of(*target);
    const Answer<JsonDocument> created = co_await create_for_sure(*target, creation);
    if (!created && created.error().kind == Refusal::Kind::already_exists) continue;
    if (created) hooks_.on_created(*target, created->root(), Outcome::Action::created);
    session_.outcomes.report(target->finding(
        created ? Severity::note : Severity::error, Rule::replacement,
        fmt::format("it went with {}, and {}", replaced.label(),
                    created ? "was created again"
                            : "is gone until it is applied again: " + reason_for(*target, created.error()))));
  }
}

}  // namespace kfast
