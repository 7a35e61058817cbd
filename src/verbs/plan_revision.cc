#include "base/text.h"
#include "offline/crd_files.h"
#include "offline/load_kinds.h"
#include "plan/resolve.h"
#include "run/prune_scope.h"
#include "run/target_reviews.h"
#include "validate/unknown_kind.h"
#include "value/edit.h"
#include "verbs/plan_steps.h"

namespace kfast {
namespace {

// So that objects whose schema is not at hand can still be compared: a CRD that takes anything.
void add_open_kind(const Object& object, KnownKinds& known) {
  Arena arena;
  const Value yes = Value::of_bool(true);
  const Value schema =
      MapBuilder().add("type", "object").add("x-kubernetes-preserve-unknown-fields", yes).build(arena);
  const std::string_view version = object.api_version.substr(object.api_version.find('/') + 1);
  const Value entry = with(arena, MapBuilder().add("name", version).add("served", yes).build(arena),
                           {"schema", "openAPIV3Schema"}, schema);
  const Value spec = MapBuilder()
                         .add("group", object.group())
                         .add("names", MapBuilder().add("kind", object.kind).build(arena))
                         .add("versions", Value::of_list(arena, {&entry, 1}))
                         .build(arena);
  known.schemas.add_crd(MapBuilder().add("spec", spec).build(arena));
  const Resource* other = known.resources.find_preferred(object.group(), object.kind);
  known.resources.add({std::string(object.group()), std::string(version), std::string(object.kind),
                       to_lower(object.kind) + "s", other == nullptr || other->is_namespaced});
}

// Kinds have moved from one built-in group to another, and are the same objects there.
TargetKey address_in_any_version(const Target& target) {
  TargetKey key = TargetKey::of(target);
  if (!target.is_custom()) key.group = {};
  return key;
}

class RevisionPlan {
 public:
  RevisionPlan(Session& session, const ReviewOptions& options, PlanSettings settings,
               const Manifests& earlier, const Manifests& given)
      : session_(session),
        options_(options),
        settings_(std::move(settings)),
        earlier_(earlier),
        given_(given) {}

  Result<> run(review::Review& review) {
    resolve_both();
    const Schedule schedule = schedule_input(session_, has_set(), !earlier_.objects.empty());
    const Graph graph = schedule.graph();
    ClusterAdmission admission(session_, graph, options_.checks.will_run);
    std::vector<TargetReviews::Existing> existing(session_.targets.size());
    for (const Target& target : session_.targets) {
      const auto found =
          target.manifest.exists() ? before_.find(address_in_any_version(target)) : before_.end();
      if (found == before_.end()) continue;
      if (!target.is_hook)
        existing[target.index] = {found->second.target->manifest, found->second.target->resource};
      found->second.successor = &target;
    }
    std::vector<Value> others;
    for (const Target& target : given_targets_) others.push_back(target.manifest);
    if (has_set()) mark_autoscaled(session_, others);
    assume_settings(admission);
    session_.run(admission.prepare());

    TargetReviews reviews(session_, graph, settings_, !options_.checks.repository.empty());
    reviews.plan(existing, admission);
    if (has_set()) ask_guard_about_replacements(reviews);
    review::add_effects_on_neighbours(reviews.planned(), others, false);
    review.objects = reviews.finish();
    if (has_set()) describe_schedule(schedule, review);
    Result<> whole = check_is_whole(session_.manifests);
    if (whole) add_removals(review.objects);
    return whole;
  }

 private:
  struct Earlier {
    const Target* target = nullptr;
    const Target* successor = nullptr;
  };

  [[nodiscard]] bool has_set() const { return options_.has_set(); }

  void assume_settings(ClusterAdmission& admission) const {
    using enum admission::Role;
    const auto role_of = [](const Target& target) {
      return admission::role_of({target.resource->group, target.resource->kind}, target.manifest);
    };
    // What was read from a cluster knows more, such as how full a quota is.
    for (const Target& target : given_targets_) admission.assume(target.manifest);
    const bool has_rules = std::ranges::count(given_targets_, rule, role_of) > 0 ||
                           std::ranges::count(earlier_targets_, rule, role_of) > 0;
    for (const Target& target : earlier_targets_) {
      const admission::Role role = role_of(target);
      if (role == none) continue;
      const Earlier& earlier = before_.at(address_in_any_version(target));
      // Pods read the new keys. Only a policy may still read the old values, as its parameters.
      const bool is_outdated = role == keyed && earlier.successor != nullptr && !has_rules;
      if (!is_outdated) admission.assume(earlier.target->manifest);
    }
  }

  void resolve_both() {
    KnownKinds& known = session_.known;
    known.add_crds(earlier_.objects);
    session_.learn_crds();
    const bool compares_unknown_kinds =
        options_.checks.ignore_missing_schemas || !options_.checks.repository.empty();
    std::set<std::string_view> unchecked;
    for (const Object& object : session_.manifests.objects) {
      if (!compares_unknown_kinds || !is_unknown(object) || !may_exist_elsewhere(object, known.resources))
        continue;
      add_open_kind(object, known);
      unchecked.insert(object.shown(object.kind));
    }
    if (!unchecked.empty()) {
      session_.outcomes.report({.severity = Severity::note,
                                .message = "compared but not checked, for lack of a schema: " +
                                           shortened(join(unchecked, ", "), 600),
                                .rule = id_of(Rule::not_checked)});
    }
    session_.resolve();
    earlier_targets_ = resolve_past(earlier_.objects);
    given_targets_ = resolve_past(given_.objects);
    before_.reserve(earlier_targets_.size());
    for (const Target& target : earlier_targets_) before_[address_in_any_version(target)] = {&target};
  }

  [[nodiscard]] bool is_unknown(const Object& object) const {
    return session_.known.resources.find(object.api_version, object.kind) == nullptr;
  }

  // These are not judged, so any kind will do. One without an address was never applied, and a hook is no
  // member.
  std::deque<Target> resolve_past(std::span<const Object> objects) {
    for (const Object& object : objects) {
      if (is_unknown(object)) add_open_kind(object, session_.known);
    }
    std::deque<Target> targets = resolve_targets(session_.arena, objects, session_.known.resources,
                                                 {"", session_.default_namespace()}, has_set())
                                     .targets;
    std::erase_if(targets, [](const Target& target) { return !target.manifest.exists() || target.is_hook; });
    return targets;
  }

  static ObjectSummary summary_of(const Target& target) {
    ObjectSummary summary = ObjectSummary::of(*target.resource, target.manifest);
    summary.uid = summary.address();
    summary.is_bound_claim = target.is("", "PersistentVolumeClaim");
    return summary;
  }

  // All that the two revisions and the given objects tell of the cluster.
  [[nodiscard]] Inventory inventory() const {
    Inventory all;
    ByTargetKey<std::size_t> places;
    const auto entry_for = [&](const Target& target) -> ObjectSummary& {
      const auto [place, is_new] = places.try_emplace(address_in_any_version(target), all.objects.size());
      if (is_new)
        all.objects.push_back(
            {target.resource, std::string(target.namespace_name), std::string(target.name)});
      return all.objects[place->second];
    };
    for (const std::deque<Target>* targets : {&given_targets_, &earlier_targets_}) {
      for (const Target& target : *targets) entry_for(target) = summary_of(target);
    }
    for (const Target& target : session_.targets) {
      if (target.manifest.exists()) entry_for(target).needed_as = &target;
    }
    return all;
  }

  void ask_guard_about_replacements(TargetReviews& reviews) const {
    Targets replaced;
    std::vector<ObjectSummary> objects;
    for (const review::ReviewedTarget& one : reviews.planned()) {
      if (one.review->planned.action != review::Action::replace) continue;
      replaced.push_back(one.target);
      objects.push_back(summary_of(*before_.at(address_in_any_version(*one.target)).target));
    }
    if (replaced.empty()) return;
    const std::vector<Ruling> rulings = guard_deletes(
        objects, inventory(), {GuardRules::Purpose::replace, options_.deploy.allow_data_loss, false, true});
    for (std::size_t i = 0; i < rulings.size(); ++i) {
      if (!rulings[i].allows())
        reviews.add(*replaced[i], replaced[i]->finding(Severity::error, Rule::delete_guard,
                                                       "it cannot be patched, and is not replaced, since " +
                                                           rulings[i].reason));
    }
  }

  void add_removals(std::vector<review::PlannedObject>& objects) const {
    const Unplaced unplaced = unplaced_objects(session_);
    Targets gone;
    std::vector<ObjectSummary> summaries;
    for (const Target& target : earlier_targets_) {
      const Earlier& earlier = before_.at(address_in_any_version(target));
      if (earlier.target != &target || earlier.successor != nullptr ||
          unplaced.contains({target.resource->kind, target.name}))
        continue;
      gone.push_back(&target);
      if (has_set()) summaries.push_back(summary_of(target));
    }
    if (!gone.empty()) warn_of_unread_folders(session_);
    const std::vector<Ruling> rulings =
        summaries.empty() ? std::vector<Ruling>(gone.size())
                          : guard_deletes(summaries, inventory(), options_.deploy.guard_rules());
    for (std::size_t i = 0; i < gone.size(); ++i)
      objects.push_back(planned_removal(*gone[i], gone[i]->manifest, rulings[i]));
  }

  Session& session_;
  const ReviewOptions& options_;
  PlanSettings settings_;
  const Manifests& earlier_;
  const Manifests& given_;
  std::deque<Target> earlier_targets_;
  std::deque<Target> given_targets_;
  ByTargetKey<Earlier> before_;
};

}  // namespace

Result<> plan_against_revision(Session& session, const ReviewOptions& options, Revisions& revisions,
                               Revisions::Pair& pair, review::Review& review) {
  if (!pair.failure.empty()) return fail("{}", pair.failure);
  Result<PlanSettings> settings = review_settings(session, options.deploy, options.checks.ignore_rules);
  if (!settings) return pass_on(settings);
  const Result<Release> release = load_release(options.checks, session.known);
  if (!release) return pass_on(release);
  session.release = *release;
  WantedKinds wanted;
  for (const Manifests* manifests : {&revisions.given, &pair.earlier, &pair.now})
    wanted.add(manifests->objects);
  if (Result<> loaded = revisions.crd_files.load(wanted, revisions.given.objects, session.known); !loaded)
    return loaded;
  for (const Value crd : revisions.crds) {
    if (wanted.by_group.contains(crd["spec"]["group"].text())) session.known.add_crd(crd);
  }
  session.take_input(std::move(pair.now));
  return RevisionPlan(session, options, std::move(*settings), pair.earlier, revisions.given).run(review);
}

}  // namespace kfast
