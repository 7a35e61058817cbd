#include "apply/preparer.h"

#include <algorithm>

#include "manifest/metadata.h"
#include "validate/custom/defaults.h"
#include "validate/judge.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// An item may be planned several times.
void remark_once(Item& item, Severity severity, std::string_view message) {
  Finding finding = Ledger::finding(item, severity, message);
  if (std::ranges::count(item.findings, finding.message, &Finding::message) == 0)
    item.findings.push_back(std::move(finding));
}

}  // namespace

Task<> Preparer::read_ahead(const std::vector<Item*>& items) {
  if (job_.judges_everything()) schemas_.prefetch();
  is_awaited_.resize(session_.ledger.items().size());
  std::vector<Item*> wanted;
  for (Item* item : items) {
    // A later definition must see what the one before it wrote.
    const bool is_early =
        job_.writes() && !job_.check_first && (item->first_definition != nullptr || job_.in_order);
    const bool is_needed =
        job_.reads_live() ||
        (!job_.writes() && (item->is("", "Namespace") || item->object->is_crd() || item->crd != nullptr));
    if (is_early || !is_needed) continue;
    is_awaited_[item->index] = true;
    wanted.push_back(item);
  }
  std::vector<Task<>> reads;
  for (Group& group : group_by_collection(wanted)) reads.push_back(read_group(std::move(group)));
  co_await all_of(std::move(reads));
  has_read_ahead_ = true;
}

Task<> Preparer::read_group(Group group) {
  bool cannot_exist = !session_.client;
  for (const Item* needed : {group[0]->home, group[0]->crd}) {
    if (needed == nullptr) continue;
    co_await until_read_ahead(*needed);
    cannot_exist = cannot_exist || needed->was_absent;
  }
  if (cannot_exist) {
    for (Item* item : group) {
      item->state = Item::State::absent;
      item->was_absent = true;
    }
  } else {
    co_await read(group);
  }
  for (Item* item : group) {
    is_awaited_[item->index] = false;
    if (job_.check_first) co_await prepare(*item);
  }
  progressed_.notify_all();
}

Task<> Preparer::read(const Group& group) {
  Arena arena;
  std::vector<std::pair<Item*, Value>> without_schema;
  // A dry run cannot install the version that a CRD gains, but the objects exist under the others.
  Collection collection = group[0]->collection();
  if (!job_.writes() && !collection.resource->is_served) {
    collection.resource =
        session_.known.resources.find_preferred(collection.resource->group, collection.resource->kind);
  }
  LiveHandlers handlers;
  handlers.on_refusal = [&](Item& item, const Refusal& refusal) { session_.ledger.fail(item, refusal); };
  handlers.on_live = [&](Item& item, Value live) {
    item.was_absent = !live.exists();
    if (item.was_absent) {
      item.state = Item::State::absent;
      return;
    }
    if (collection.resource != item.resource)
      live = with(arena, live, "apiVersion", item.manifest["apiVersion"]);
    schemas_.prefetch();
    if (schemas_.is_at_hand(item)) return plan(item, live, schemas_.load(item).await_resume());
    without_schema.emplace_back(&item, deep_copy(arena, live));
  };
  co_await read_live(*session_.client, collection, group, handlers);
  for (const auto& waiting : without_schema) {
    const KindSchema* schema = co_await schemas_.load(*waiting.first);
    if (!session_.is_over()) plan(*waiting.first, waiting.second, schema);
  }
}

Task<> Preparer::until_read_ahead(const Item& item) {
  while (is_awaited_[item.index]) co_await progressed_.wait();
}

Task<> Preparer::outdate_once_read(Item& item) {
  co_await until_read_ahead(item);
  outdate(item);
}

Task<> Preparer::prepare(Item& item) {
  co_await until_read_ahead(item);
  if (item.state == Item::State::unread && job_.reads_live()) {
    const Group alone = {&item};
    co_await read(alone);
  } else if (item.state == Item::State::unread) {
    item.state = Item::State::absent;
  }
  if (item.state != Item::State::absent) co_return;
  const KindSchema* schema = nullptr;
  if (is_judged(item)) schema = co_await schemas_.load(item);
  plan(item, {}, schema);
}

Task<std::vector<Finding>> Preparer::find_undecodable(const Item& item, const Refusal& refusal) {
  const KindSchema* schema = co_await schemas_.load(item);
  if (schema == nullptr) co_return std::vector<Finding>();
  const Validation on = Validation::strict;
  const Validation off = Validation::ignore;
  const Leniency only_its_sort = refusal.names_unknown_field() ? Leniency{on, off} : Leniency{off, on};
  co_return Judge(*item.resource, *schema, session_.known.minor).check_decoding(*item.object, only_its_sort);
}

bool Preparer::is_local(const Item& item) const {
  if (job_.dry_run != DryRun::server) return job_.dry_run == DryRun::client;
  const bool lacks_home = item.home != nullptr && item.home->was_absent;
  return lacks_home || item.lacks_prerequisite ||
         (item.crd != nullptr && (item.crd->was_absent || item.crd->was_outdated));
}

// With --check-first, once the writing has begun it is the server's turn to judge.
bool Preparer::is_judged(const Item& item) const {
  return is_local(item) || (job_.check_first && !has_read_ahead_);
}

void Preparer::plan(Item& item, Value live, const KindSchema* schema) {
  Arena arena;
  const PlanOptions options{job_.overwrite, job_.is_diff, job_.server_side ? job_.manager() : ""};
  // Once the CRD is written, the server drops what it no longer has from every object that it reads.
  const bool meets_new_crd =
      is_judged(item) && schema != nullptr && item.crd != nullptr && item.crd->was_outdated;
  const Value as_read = meets_new_crd ? as_stored(arena, live, *schema) : live;
  const Result<Plan> planned = plan_object(arena, item.manifest, as_read, *item.resource, schema, options);
  if (!planned)
    return session_.ledger.fail(item, Ledger::finding(item, Severity::error, planned.error().message));
  const Plan& plan = *planned;
  if (is_judged(item) && !judge(item, plan, as_read, schema)) return;

  const Value metadata = live["metadata"];
  for (const std::string& warning : plan.warnings) remark_once(item, Severity::warning, warning);
  // Notes, since kubectl's --warnings-as-errors lets these two pass.
  if (metadata["deletionTimestamp"].is_set()) remark_once(item, Severity::note, "it is being deleted");
  if (plan.is_adopted)
    remark_once(
        item, Severity::note,
        fmt::format("it was missing the {} annotation, so no field is removed this time", kLastApplied));
  item.state = Item::State::planned;
  item.uid = metadata["uid"].text();
  item.was_outdated = item.object->is_crd() && plan.changes && live["spec"] != plan.result["spec"];
  item.step = {plan.action,
               plan.patch_type,
               {},
               plan.changes,
               plan.is_oversized,
               is_local(item),
               std::string(metadata["resourceVersion"].text())};
  Step& step = item.step;
  const bool is_sent = step.action != Plan::Action::nothing && !step.is_local;
  if (is_sent) step.body = to_json(plan.body);
  step.forces = plan.is_oversized ? job_.overwrite : job_.force_conflicts;
  if (is_sent) step.handover = plan.handover;
  if (is_sent && plan.stand_in.exists()) step.stand_in = to_json(plan.stand_in);
  step.stand_in_type = plan.stand_in_type;

  Value result = plan.result;
  if (step.is_local && live.exists() && schema != nullptr && schema->is_custom) {
    result = as_stored(arena, result, *schema);
    step.changes = step.changes && result != as_stored(arena, live, *schema);
  }
  const bool is_compared = is_sent ? job_.dry_run == DryRun::server : job_.is_diff && step.changes;
  if (is_compared && live.exists()) item.before = to_json(live);
  if (!is_sent && (job_.keep_objects || is_compared)) item.after = to_json(step.changes ? result : live);
}

bool Preparer::judge(Item& item, const Plan& plan, Value live, const KindSchema* schema) {
  if (plan.action == Plan::Action::nothing || !job_.subresource.empty()) return true;
  if (schema == nullptr) {
    item.findings.push_back(
        Ledger::finding(item, Severity::note, "not checked: the server publishes no schema for this kind"));
    return true;
  }
  const Judge judge(*item.resource, *schema, session_.known.minor);
  // The server decodes a status even where it goes on to ignore it.
  Arena arena;
  const Value status = item.manifest["status"];
  const Value candidate = status.exists() && item.resource->has_status && !schema->is_custom
                              ? with(arena, plan.result, "status", status)
                              : plan.result;
  const Leniency leniency{job_.validation,
                          job_.dry_run == DryRun::client ? job_.validation : Validation::strict};
  std::vector<Finding> findings = judge.check(*item.object, candidate, live, leniency);
  if (!findings.empty() && live.exists() && plan.action == Plan::Action::server_side_apply) {
    // What others own stays, so the truth lies between the result without it and with all of it.
    const std::string_view manager = plan.is_oversized ? kServerSideManager : job_.manager();
    const Value shared = with_parts_of_others(arena, plan.result, live, manager);
    const std::vector<Finding> others =
        shared == plan.result ? findings : judge.check(*item.object, shared, live, leniency);
    std::erase_if(findings, [&](const Finding& one) {
      return std::ranges::count(others, one.message, &Finding::message) == 0;
    });
  }
  if (!findings.empty() && live.exists() && job_.force) {
    // What cannot be patched would be created anew.
    findings = judge.check(*item.object, item.manifest, {}, leniency);
  }
  const bool is_valid = std::ranges::count(findings, Severity::error, &Finding::severity) == 0;
  std::ranges::move(findings, std::back_inserter(item.findings));
  if (!is_valid) session_.ledger.conclude(item, Outcome::Action::failed);
  return is_valid;
}

}  // namespace kfast
