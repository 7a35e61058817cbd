#include "base/text.h"
#include "run/cluster_source.h"
#include "run/pruner.h"
#include "run/replacer.h"
#include "run/target_reviews.h"
#include "value/edit.h"
#include "verbs/plan_steps.h"

namespace kfast {
namespace {

class ClusterPlan {
 public:
  ClusterPlan(Session& session, const ReviewOptions& options, PlanSettings settings, PlannedObjects& objects)
      : session_(session),
        options_(options),
        settings_(std::move(settings)),
        objects_(objects),
        pruning_{.prune = true, .applyset = options.set_name},
        surveyor_(session),
        pruner_(session, pruning_, surveyor_, sink_,
                {session.default_namespace(), release_guard_rules(options),
                 std::bind_front(&ClusterPlan::note_ruling, this)}),
        existing_(session.targets.size()) {}

  Task<Result<>> run() {
    Result<> result;
    if (has_set()) result = co_await pruner_.open();
    settings_.set_id = pruner_.set_id();
    if (result) result = co_await plan_targets();
    if (result && has_set()) result = check_is_whole(session_.manifests);
    if (result && has_set() && !session_.is_over()) result = co_await pruner_.prune(settings_);
    co_await session_.schemas.finish();
    co_return result;
  }

 private:
  [[nodiscard]] bool has_set() const { return !options_.set_name.empty(); }

  Task<Result<>> plan_targets() {
    const Graph graph = graph_for_apply(session_.outcomes.open_targets());
    ClusterAdmission admission(session_, graph, options_.checks.will_run);
    const std::vector<Targets> groups = group_by_collection(graph.targets());
    std::vector<Task<>> reads;
    reads.reserve(groups.size() + 1);
    for (const Targets& group : groups) reads.push_back(read(group));
    reads.push_back(admission.prepare());
    co_await all_of(std::move(reads));
    if (session_.is_over()) co_return Result<>();

    TargetReviews reviews(session_, graph, settings_);
    reviews.plan(existing_, admission);
    co_await ask_guard_about_replacements(reviews);
    co_await add_effects_on_neighbours(reviews.planned());
    objects_ = reviews.conclude();
    co_return unread_ == 0 ? Result<>()
                           : fail("the plan lacks {} that could not be read", counted(unread_, "object"));
  }

  Task<> read(const Targets& group) {
    const Resource& resource = *group[0]->resource;
    // Nothing exists of a kind that only the input's CRD brings.
    if (session_.known.resources.find_served(resource.group, resource.kind) == nullptr) co_return;
    const LiveSource::Handler keep = [this](const Target& target, const Answer<Value>& live) {
      if (!live) {
        ++unread_;
        return session_.outcomes.fail(target, live.error());
      }
      existing_[target.index].object = deep_copy(memory_, *live);
      if (live->exists() && (has_set() || options_.force)) surveyor_.note(target, *live);
    };
    co_await ClusterSource(session_).read(group, keep);
  }

  Task<> ask_guard_about_replacements(TargetReviews& reviews) {
    Replacer replacer(session_, surveyor_, settings_, {.allows_data_loss = options_.allow_data_loss});
    for (const review::ReviewedTarget& one : reviews.planned()) {
      if (one.review->planned.action != review::Action::replace) continue;
      Finding ruling = co_await replacer.review(*one.target);
      if (ruling.severity == Severity::error) reviews.add(*one.target, std::move(ruling));
    }
  }

  Task<> add_effects_on_neighbours(std::span<const review::ReviewedTarget> planned) {
    const review::Neighbourhood near = review::neighbourhood_of(planned);
    SettingsReader reader(session_);
    std::vector<Task<>> reads;
    for (const std::string_view kind : kRollingKinds)
      reads.push_back(reader.list_in({"apps", kind}, near.of_changed_configuration));
    reads.push_back(reader.list_in({"autoscaling", "HorizontalPodAutoscaler"}, near.of_changed_replicas));
    co_await all_of(std::move(reads));
    reader.report_gaps(Severity::note, "effects that depend on objects outside the input may be missing");
    std::vector<Value> staying = reader.objects();
    // The set's other members are to be pruned.
    std::erase_if(staying, [&](Value object) {
      return has_set() && object["metadata"]["labels"][kPartOf].text() == settings_.set_id;
    });
    review::add_effects_on_neighbours(planned, staying, true);
  }

  void note_ruling(const ObjectSummary& object, const Ruling& ruling) {
    // Such an object only has its owner's labels, and goes with that.
    if (ruling.objection == Ruling::Objection::not_applied) return;
    if (unplaced_.contains({object.resource->kind, object.name})) return;
    const Target target{
        .resource = object.resource, .namespace_name = object.namespace_name, .name = object.name};
    objects_.push_back(planned_removal(target, {}, ruling));
  }

  static constexpr std::string_view kRollingKinds[] = {"Deployment", "StatefulSet", "DaemonSet"};

  Session& session_;
  const ReviewOptions& options_;
  PlanSettings settings_;
  PlannedObjects& objects_;
  ApplyOptions pruning_;
  LocalSink sink_;
  Surveyor surveyor_;
  Pruner pruner_;
  Arena memory_;
  std::vector<TargetReviews::Existing> existing_;
  Unplaced unplaced_ = unplaced_objects(session_);
  std::size_t unread_ = 0;
};

}  // namespace

Result<> plan_against_cluster(Session& session, const ReviewOptions& options, PlannedObjects& objects) {
  const Result<StatedGates> gates = StatedGates::parse(options.checks.feature_gates);
  if (!gates) return pass_on(gates);
  Result<PlanSettings> settings = review_settings(session, options);
  if (!settings) return pass_on(settings);
  const Session::Needs needs{
      .schemas = true, .version = true, .after_fault = AfterFault::read_on, .gates = *gates};
  if (Result<> opened = session.open(&options.checks.input, needs); !opened) return opened;
  if (session.manifests.objects.empty() && session.manifests.remarks.empty())
    return fail("there is no object to plan; check that the input is not empty");
  session.learn_crds();
  session.resolve();
  ClusterPlan plan(session, options, std::move(*settings), objects);
  return session.run(plan.run());
}

}  // namespace kfast
