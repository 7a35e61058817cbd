#include "verbs/cluster_plan.h"

#include "base/names.h"
#include "base/text.h"
#include "deploy/hook_objects.h"
#include "plan/set_record.h"
#include "run/advice.h"
#include "run/cluster_source.h"
#include "run/replacer.h"
#include "value/edit.h"

namespace kfast {

Task<Result<>> ClusterPlan::make(review::Review& review) {
  const Result<SetRecord> record = has_set() ? SetRecord::of(pruner_.parent().live()) : SetRecord();
  if (!record) co_return pass_on(record);
  is_installed_ = record->is_installed;
  const bool is_new_set = has_set() && !pruner_.parent().live().exists();
  if (is_new_set) co_await look_for_earlier_install();
  schedule_ = schedule_input(session_, has_set(), is_installed_);
  Result<> result = co_await plan_targets(review);
  if (is_new_set && std::ranges::none_of(session_.targets, &Target::is_hook)) is_installed_ = runs_already();
  if (result && has_set()) result = check_is_whole(session_.manifests);
  if (result && has_set() && !session_.is_over()) result = co_await add_removals(review);
  surveyor_.forget_surveys();
  co_return result;
}

// Install hooks would set up anew what runs already, and upgrade hooks would be missed.
Task<> ClusterPlan::look_for_earlier_install() {
  Targets members = session_.outcomes.open_targets();
  if (std::erase_if(members, [](const Target* target) { return target->is_hook; }) == 0) co_return;
  co_await read(members);
  refused_reads_.clear();
  is_installed_ = runs_already();
  if (!is_installed_) co_return;
  session_.outcomes.report(
      {.severity = Severity::note,
       .message = "the set is new, but its objects exist, so the hooks run as for an upgrade",
       .rule = id_of(Rule::hook)});
}

// A few objects may be shared with others, or have outlasted an earlier set.
bool ClusterPlan::runs_already() const {
  std::size_t count = 0;
  std::size_t existing = 0;
  for (const Target& target : session_.targets) {
    const Value object = live(target).value_or(Value());
    if (!target.manifest.exists() || target.is_hook || target.is("", "Namespace") ||
        target.resource->is_crd())
      continue;
    ++count;
    if (!object.exists() || !keep_marks_of(object).from_any_delete.empty()) continue;
    if (target.makes_pods()) return true;
    ++existing;
  }
  return 2 * existing > count;
}

Task<> ClusterPlan::look_at_idle_hooks(const Targets& scheduled) {
  const auto follows_failure = [](Phase phase) {
    return phase == Phase::on_failure || phase == Phase::pre_rollback || phase == Phase::post_rollback;
  };
  const std::set<const Target*> running(scheduled.begin(), scheduled.end());
  for (const Target* hook : session_.outcomes.open_targets()) {
    if (!hook->is_hook || running.contains(hook)) continue;
    // Its resources meet the schema that the cluster has.
    if (hook->resource->is_crd()) {
      const Answer<JsonDocument> crd = co_await session_.get(hook->collection(), hook->name);
      if (crd && crd->root().exists()) session_.known.add_crd(crd->root());
    }
    // A slip in one of these would show only when it is needed.
    if (std::ranges::none_of(marks_of(*hook).phases, follows_failure)) continue;
    co_await session_.schemas.load(*hook);
    const PlanInput input{.schema = session_.schemas.find(*hook),
                          .release = session_.release,
                          .is_local = true,
                          .is_checked = true};
    Change change = plan_change(*hook, input, options_.settings);
    if (change.expected != Outcome::Action::failed) continue;
    session_.outcomes.add(*hook, std::move(change.findings));
    session_.outcomes.conclude(*hook, change.expected);
  }
}

std::optional<Value> ClusterPlan::live(const Target& target) const {
  if (target.index >= is_read_.size() || !is_read_[target.index]) return std::nullopt;
  return existing_[target.index].object;
}

Task<Result<>> ClusterPlan::plan_targets(review::Review& review) {
  const Graph graph = schedule_.graph();
  const Targets targets = graph.targets();
  ClusterAdmission admission(session_, graph, options_.must_run);
  asked_at_ = session_.scheduler.now();
  std::vector<Task<>> reads;
  reads.push_back(read(targets));
  reads.push_back(admission.prepare());
  if (has_set()) reads.push_back(read_autoscalers(targets));
  for (const Schedule::Outside& outside : schedule_.outside)
    reads.push_back(read_outside_dependency(outside));
  co_await all_of(std::move(reads));
  if (session_.is_over()) co_return Result<>();
  const std::size_t unread = settle_refused_reads();
  if (has_set()) {
    mark_autoscaled(session_, those_that_stay(autoscalers_));
    std::vector<Value> live_objects = autoscalers_.objects();
    for (const Target* target : targets) live_objects.push_back(existing_[target->index].object);
    live_autoscalers_.emplace(Targets(), live_objects);
    co_await look_at_idle_hooks(targets);
    refuse_in_missing_namespaces(admission);
    co_await decide_how_hooks_start(targets);
  }

  TargetReviews reviews(session_, graph, options_.settings);
  reviews.plan(existing_, admission);
  co_await ask_guard_about_replacements(reviews);
  co_await add_effects_on_neighbours(reviews.planned());
  review.objects = reviews.finish();
  if (has_set()) describe_schedule(schedule_, review);
  co_return unread == 0 ? Result<>()
                        : fail("the plan lacks {} that could not be read", counted(unread, "object"));
}

Task<> ClusterPlan::read(const Targets& targets) {
  const LiveSource::Handler keep = [this](const Target& target, const Answer<Value>& live) {
    if (!live) return refused_reads_.push_back({&target, live.error()});
    is_read_[target.index] = true;
    existing_[target.index].object = deep_copy(memory_, *live);
    if (live->exists() && (has_set() || options_.deploy.force)) surveyor_.note(target, *live);
  };
  // Nothing exists of a kind that only the input's CRD brings.
  Targets possible;
  for (const Targets& group : group_by_collection(targets)) {
    const bool is_served = session_.known.resources.served_version_of(*group[0]->resource) != nullptr;
    for (const Target* target : group) is_served ? possible.push_back(target) : keep(*target, Value());
  }
  ClusterSource source(session_);
  if (has_set()) {
    source.on_listed = [this](const Collection& collection, const auto& set_ids) {
      if (!set_ids.contains(options_.settings.set_id)) pruner_.note_clean(collection);
    };
  }
  co_await source.read_all(possible, keep);
}

// Gives the number of targets that fail for it.
std::size_t ClusterPlan::settle_refused_reads() {
  std::size_t failed = 0;
  for (const auto& [target, refusal] : refused_reads_) {
    const bool is_forbidden = refusal.kind == Refusal::Kind::forbidden;
    const std::optional<Value> place =
        target->own_namespace == nullptr ? std::nullopt : live(*target->own_namespace);
    if (is_forbidden && place && !place->exists()) {
      is_read_[target->index] = true;
    } else if (is_forbidden && options_.may_lack_rights) {
      session_.outcomes.add(*target,
                            target->finding(Severity::note, Rule::not_checked,
                                            "planned as a new object, since you may not read it yet"));
    } else {
      ++failed;
      session_.outcomes.fail(*target, refusal);
    }
  }
  return failed;
}

Task<> ClusterPlan::read_autoscalers(const Targets& targets) {
  std::set<std::string_view> names;
  for (const Target* target : targets) {
    const bool has_replicas = (target->resource->group == "apps" && !target->is("apps", "DaemonSet")) ||
                              target->is("", "ReplicationController");
    if (!target->is_hook && (has_replicas || target->is_custom())) names.insert(target->namespace_name);
  }
  names.erase("");
  const SettingsReader::Namespaces namespaces(names.begin(), names.end());
  co_await autoscalers_.list_in({"autoscaling", "HorizontalPodAutoscaler"}, namespaces);
  autoscalers_.report_gaps(Severity::note, "only the autoscalers of the input keep their counts");
}

Task<> ClusterPlan::read_outside_dependency(const Schedule::Outside& outside) {
  const Dependency& wanted = outside.dependency;
  const Resource* resource = session_.known.resources.find_served(wanted.group, wanted.kind);
  Answer<JsonDocument> live = JsonDocument();
  const Collection collection{resource, wanted.namespace_name};
  if (resource != nullptr && resource->is_namespaced != wanted.namespace_name.empty() &&
      is_path_segment(wanted.name) && is_path_segment(wanted.namespace_name))
    live = co_await session_.get(collection, wanted.name);
  if (session_.is_over()) co_return;
  if (live && live->root().exists()) {
    // It has no outcome, so its index only has to differ from all others.
    schedule_.steps[outside.step].prerequisites.push_back(
        &outside_.emplace_back(Target{.index = SIZE_MAX - outside_.size(),
                                      .resource = resource,
                                      .namespace_name = wanted.namespace_name,
                                      .name = wanted.name,
                                      .manifest = deep_copy(memory_, live->root())}));
    co_return;
  }
  session_.outcomes.fail(
      *outside.dependent,
      order_fault(*outside.dependent, kDependsOn,
                  fmt::format("it depends on {}/{}, which is {}", wanted.kind, wanted.name,
                              live ? "neither in the input nor in the cluster"
                                   : "not in the input and cannot be read: " + live.error().message)));
}

// A later step may find a Namespace that a hook or an operator has made.
void ClusterPlan::refuse_in_missing_namespaces(const ClusterAdmission& admission) {
  if (schedule_.steps.empty()) return;
  for (const Target* target : schedule_.steps[0].targets) {
    if (!admission.lacks_namespace_of(*target)) continue;
    session_.outcomes.fail(*target,
                           target->finding(Severity::error, Rule::server_refusal,
                                           fmt::format("the Namespace {} does not exist",
                                                       in_quotes(target->shown(target->namespace_name))),
                                           "create it, or add it to the input", "metadata.namespace"));
  }
}

Task<> ClusterPlan::decide_how_hooks_start(const Targets& targets) {
  GuardRules rules = pruner_.guard_rules();
  rules.purpose = GuardRules::Purpose::replace;
  for (const Target* hook : targets) {
    if (!hook->is_hook) continue;
    if (has_generated_name(*hook)) co_await tell_of_earlier_runs(*hook, rules);
    TargetReviews::Existing& existing = existing_[hook->index];
    existing.start = start_of_hook(*hook, existing.object, options_.settings);
    if (existing.start != HookStart::recreate) continue;
    PruneCandidate old{summary_of_hook(*hook, existing.object, options_.settings.manager)};
    const std::span<PruneCandidate> alone(&old, 1);
    co_await surveyor_.rule_on_candidates(alone, rules);
    if (old.ruling.allows()) continue;
    existing.start = HookStart::apply;
    // A deploy says the rest at the hook's turn.
    if (hook->runs_to_an_end()) session_.outcomes.fail(*hook, spared_hook(*hook, old.ruling));
  }
}

Task<> ClusterPlan::tell_of_earlier_runs(const Target& hook, const GuardRules& rules) {
  std::vector<PruneCandidate> runs;
  const std::function<void(Value)> on_run = [&](Value live) {
    runs.push_back({summary_of_hook(hook, live, options_.settings.manager)});
  };
  const Answer<std::string> listed =
      co_await list_runs_to_delete(session_, hook, options_.settings.set_id, on_run);
  if (!listed && !session_.is_over()) {
    session_.outcomes.add(
        hook, hook.finding(Severity::note, Rule::not_checked,
                           "its earlier runs cannot be listed: " + reason_for(hook, listed.error())));
  }
  if (runs.empty()) co_return;
  co_await surveyor_.rule_on_candidates(runs, rules);
  for (const PruneCandidate& run : runs) {
    session_.outcomes.add(
        hook, hook.finding(Severity::note, Rule::hook,
                           fmt::format("its earlier run {} {}", run.object.name,
                                       run.ruling.allows() ? "is deleted first"
                                                           : "stays, since " + run.ruling.reason)));
  }
}

Task<> ClusterPlan::ask_guard_about_replacements(TargetReviews& reviews) {
  Replacer replacer(session_, surveyor_, options_.settings,
                    {.allows_data_loss = options_.deploy.allow_data_loss, .spares_data = has_set()}, {});
  for (const review::ReviewedTarget& one : reviews.planned()) {
    if (one.review->planned.action != review::Action::replace ||
        existing_[one.target->index].start == HookStart::recreate)
      continue;
    Finding ruling = co_await replacer.review(*one.target);
    if (ruling.severity == Severity::error) reviews.add(*one.target, std::move(ruling));
  }
}

// The set's members are in the input, or else to be pruned.
std::vector<Value> ClusterPlan::those_that_stay(const SettingsReader& reader) const {
  std::vector<Value> staying = reader.objects();
  std::erase_if(staying, [&](Value object) {
    return has_set() && set_of(object) == options_.settings.set_id &&
           keep_marks_of(object).from_prune.empty();
  });
  return staying;
}

Task<> ClusterPlan::add_effects_on_neighbours(std::span<const review::ReviewedTarget> planned) {
  const review::Neighbourhood near = review::neighbourhood_of(planned);
  SettingsReader reader(session_);
  std::vector<Task<>> reads;
  for (const std::string_view kind : {"Deployment", "StatefulSet", "DaemonSet"})
    reads.push_back(reader.list_in({"apps", kind}, near.of_changed_configuration));
  if (!has_set())
    reads.push_back(reader.list_in({"autoscaling", "HorizontalPodAutoscaler"}, near.of_changed_replicas));
  co_await all_of(std::move(reads));
  reader.report_gaps(Severity::note, "effects that depend on objects outside the input may be missing");
  review::add_effects_on_neighbours(planned, those_that_stay(reader), true);
}

Task<Result<>> ClusterPlan::add_removals(review::Review& review) {
  const Result<std::vector<PruneCandidate>> candidates = co_await pruner_.preview(options_.settings);
  if (!candidates) co_return pass_on(candidates);
  const Unplaced unplaced = unplaced_objects(session_);
  for (const PruneCandidate& candidate : *candidates) {
    const ObjectSummary& object = candidate.object;
    // Such an object only has its owner's labels, and goes with that.
    if (candidate.ruling.objection == Ruling::Objection::not_applied) continue;
    if (unplaced.contains({object.resource->kind, object.name})) continue;
    const Target target{
        .resource = object.resource, .namespace_name = object.namespace_name, .name = object.name};
    review.objects.push_back(planned_removal(target, {}, candidate.ruling));
    if (candidate.ruling.allows()) pruned_.push_back(object);
  }
  if (!options_.may_lack_rights) co_await pruner_.has_no_hidden_members();
  co_return Result<>();
}

Result<> plan_against_cluster(Session& session, const ReviewOptions& options, review::Review& review) {
  Result<PlanSettings> settings = review_settings(session, options.deploy, options.checks.ignore_rules);
  if (!settings) return pass_on(settings);
  if (Result<> opened = open_for_review(session, options.checks.input, options.checks.feature_gates); !opened)
    return opened;
  LocalSink sink;
  Surveyor surveyor(session);
  Pruner pruner(session, options.deploy, surveyor, sink,
                {.parent_namespace = session.default_namespace(),
                 .guard = options.deploy.guard_rules(),
                 .is_release = true});
  Result<> result = options.has_set() ? session.run(pruner.open()) : Result<>();
  settings->set_id = pruner.set_id();
  ClusterPlan plan(session, {options.deploy, *settings, options.checks.will_run}, surveyor, pruner);
  if (result) result = session.run(plan.make(review));
  session.run(session.schemas.finish());
  return result;
}

}  // namespace kfast
