#include "verbs/apply_steps.h"

#include <algorithm>

#include "merge/ownership.h"
#include "ready/wait.h"
#include "run/apply_changes.h"
#include "run/cluster_admission.h"
#include "run/cluster_source.h"
#include "run/pruner.h"
#include "run/replacer.h"
#include "validate/encrypted.h"
#include "validate/newer_release.h"

namespace kfast {
namespace {

struct Clash {
  bool holds;
  std::string_view message;
};

ApplyChanges::Reads reads_for(const ApplyOptions& options, const PlanSettings& settings) {
  if (!options.server_side || options.exact_outcomes || options.check_first || settings.is_diff)
    return ApplyChanges::Reads::required;
  // A preview shows what a first server-side apply removes, and a set looks out for other sets' members.
  return settings.keeps_before || options.prune || options.skip_unchanged ? ApplyChanges::Reads::if_allowed
                                                                          : ApplyChanges::Reads::none;
}

class ApplySteps {
 public:
  ApplySteps(Session& session, const ApplyOptions& options, const PlanSettings& settings, Sink& sink)
      : session_(session),
        options_(options),
        settings_(settings),
        sink_(sink),
        cluster_(session),
        surveyor_(session),
        pruner_(session, options, surveyor_, sink,
                {parent_namespace(),
                 {.orphans_dependents = options.deletion.cascade == Deletion::Cascade::orphan}}),
        replacer_(session, surveyor_, settings_,
                  {write_options(options), options.deletion, options.timeout, options.allow_data_loss},
                  {std::bind_front(&ApplySteps::note_object, this)}),
        wait_(session, options),
        changes_(session, session.client ? static_cast<LiveSource&>(cluster_) : nothing_, sink, settings_,
                 reads_for(options, settings),
                 {std::bind_front(&ApplySteps::note_object, this),
                  std::bind_front(&Replacer::review, &replacer_)}) {}

  Task<Result<>> run() {
    Result<> result = wait_.read_rules();
    if (result && options_.prune) result = co_await pruner_.open();
    settings_.set_id = pruner_.set_id();
    if (result) result = co_await apply();
    const bool is_applied = is_clean();
    if (result && is_applied && sink_.writes() && options_.wait_ready) co_await wait();
    if (result && options_.prune) result = co_await prune(is_applied);
    co_await session_.schemas.finish();
    co_return result;
  }

 private:
  [[nodiscard]] bool is_clean() const { return !session_.is_over() && !session_.outcomes.has_errors(); }

  [[nodiscard]] std::string_view parent_namespace() const {
    return options_.applyset_namespace.empty() ? session_.demanded_namespace() : options_.applyset_namespace;
  }

  Task<> wait() {
    Targets all;
    for (const Target& target : session_.targets) all.push_back(&target);
    co_await wait_.run(all);
    wait_.tell_readiness(all);
  }

  void note_object(const Target& target, Value object, Outcome::Action action) {
    if (options_.prune || options_.force) surveyor_.note(target, object);
    wait_.note(target, object, action);
  }

  // Whatever --validate says: the server would drop the block and store the ciphertext.
  Task<> refuse_encrypted() {
    bool lacks_index = session_.openapi && reads_for(options_, settings_) == ApplyChanges::Reads::none;
    for (const Target* target : session_.outcomes.open_targets()) {
      if (!is_encrypted(target->object->root) && !target->is("", "Secret")) continue;
      if (target->is_custom() && std::exchange(lacks_index, false)) co_await session_.openapi->load_index();
      if (target->is_custom()) co_await session_.schemas.load(*target);
      const KindSchema* schema = target->is_custom() ? session_.schemas.find(*target) : nullptr;
      if (auto error = refuse_if_encrypted(*target->object, schema))
        session_.outcomes.fail(*target, std::move(*error));
    }
  }

  Task<Result<>> apply() {
    co_await refuse_encrypted();
    const Targets targets = session_.outcomes.open_targets();
    const Graph graph = options_.in_order ? graph_in_order(targets) : graph_for_apply(targets);
    Targets ahead = graph.targets();
    if (options_.check_first) {
      ClusterAdmission admission(session_, graph, options_.will_run);
      co_await changes_.check(std::exchange(ahead, {}), admission);
      if (session_.outcomes.has_found_fault())
        co_return fail("--check-first found faults, so nothing was written; correct them and run again");
    }
    // These must see what the one before them wrote.
    std::erase_if(ahead, [&](const Target* target) {
      return sink_.writes() && (options_.in_order || target->first_definition != nullptr);
    });
    Task<> reading = changes_.read_ahead(std::move(ahead));
    Result<> announced = co_await announce_set();
    if (announced) co_await execute_graph(graph);
    co_await std::move(reading);
    co_return announced;
  }

  Task<> execute_graph(const Graph& graph) {
    return execute(session_, graph, changes_, sink_, options_.force ? &replacer_ : nullptr);
  }

  Task<Result<>> announce_set() {
    Answer<bool> announced = co_await pruner_.announce();
    if (!announced && announced.error().kind == Refusal::Kind::missing_namespace) {
      // On a first install the parent's Namespace comes with the input.
      Targets own = session_.outcomes.open_targets();
      std::erase_if(own, [&](const Target* target) {
        return !target->is("", "Namespace") || target->name != parent_namespace();
      });
      const Graph graph = graph_in_order(own);
      co_await execute_graph(graph);
      if (!own.empty()) announced = co_await pruner_.announce();
    }
    co_return announced ? Result<>() : pruner_.parent_refused(announced.error());
  }

  Task<Result<>> prune(bool is_applied) {
    if (is_clean()) co_return co_await pruner_.prune(settings_);
    session_.outcomes.report({.severity = Severity::note,
                              .message = fmt::format("nothing was pruned, since not everything {}",
                                                     is_applied ? "became ready" : "was applied"),
                              .rule = id_of(Rule::prune)});
    // Another run may have taken this input's kinds out of the set meanwhile.
    if (!session_.is_over()) co_await pruner_.announce();
    co_return Result<>();
  }

  Session& session_;
  const ApplyOptions& options_;
  PlanSettings settings_;
  Sink& sink_;
  ClusterSource cluster_;
  ManifestSource nothing_;
  Surveyor surveyor_;
  Pruner pruner_;
  Replacer replacer_;
  ready::Wait wait_;
  ApplyChanges changes_;
};

}  // namespace

void warn_of_repeats(Session& session) {
  for (const Target* target : session.outcomes.open_targets()) {
    if (target->first_definition == nullptr) continue;
    const std::string first = to_string(target->first_definition->object->location());
    session.outcomes.add(*target,
                         target->finding(Severity::warning, Rule::duplicate_object,
                                         fmt::format("also defined at {}; the last definition wins", first)));
  }
}

Result<> check_options(const ApplyOptions& options) {
  const bool has_selector = !options.input.selector.empty();
  const bool has_set = !options.applyset.empty();
  for (const auto& [holds, message] : std::initializer_list<Clash>{
           {options.force_conflicts && !options.server_side, "--force-conflicts needs --server-side"},
           {!options.subresource.empty() && !options.server_side, "--subresource needs --server-side"},
           {options.server_side && options.dry_run == DryRun::client,
            "--server-side cannot be used with --dry-run=client; use --dry-run=server"},
           {options.force && options.server_side,
            "--force cannot be used with --server-side; to take over fields, use --force-conflicts"},
           {options.force && options.dry_run == DryRun::server,
            "--force cannot be used with --dry-run=server; use --dry-run=client"},
           {options.force && options.prune, "--force cannot be used with --prune; prune in a run of its own"},
           {options.all && has_selector, "--all cannot be used with -l; keep one"},
           {has_set && !options.prune, "--applyset needs --prune"},
           {!options.applyset_namespace.empty() && !has_set, "--applyset-namespace needs --applyset"},
           {options.skip_unchanged && !options.server_side,
            "--skip-unchanged needs --server-side; client-side apply never sends what is unchanged"},
           {has_set && (options.all || has_selector || !options.prune_allowlist.empty()),
            "--applyset cannot be used with --all, -l or --prune-allowlist, since the set says what to "
            "prune"},
           {options.will_run && !options.check_first, "--will-run needs --check-first"},
           {!options.ready_rules.empty() && !options.wait_ready, "--ready-rules needs --wait-ready"},
       }) {
    if (holds) return fail("{}", message);
  }
  return {};
}

WriteOptions write_options(const ApplyOptions& options) {
  const std::string_view usual = options.server_side ? kServerSideManager : kClientSideManager;
  return {options.field_manager.empty() ? usual : options.field_manager, options.subresource,
          options.validation};
}

PlanSettings plan_settings(const ApplyOptions& options) {
  return {.manager = write_options(options).manager,
          .is_server_side = options.server_side,
          .overwrites = options.overwrite,
          .forces_conflicts = options.force_conflicts,
          .may_replace = options.force,
          .subresource = options.subresource,
          .leniency = {options.validation,
                       options.dry_run == DryRun::client ? options.validation : Validation::strict},
          .skips_unchanged = options.skip_unchanged,
          .keeps_before = options.dry_run == DryRun::server,
          .keeps_after = options.keep_objects};
}

Result<> apply_input(Session& session, const ApplyOptions& options, PlanSettings settings, Sink& sink) {
  const Result<StatedGates> gates = StatedGates::parse(options.feature_gates);
  if (!gates) return pass_on(gates);
  const Result<IgnoredRules> ignored = IgnoredRules::parse(options.ignore_rules);
  if (!ignored) return pass_on(ignored);
  settings.ignored = *ignored;
  session.outcomes.ignore(*ignored);
  const Session::Needs needs{
      .may_be_offline = options.dry_run == DryRun::client && !options.prune,
      .schemas = reads_for(options, settings) != ApplyChanges::Reads::none || options.wait_ready,
      .version = !sink.writes() || options.check_first,
      .after_fault = options.check_first                        ? AfterFault::read_on
                     : options.validation == Validation::ignore ? AfterFault::stop_at_syntax_error
                                                                : AfterFault::stop_at_any,
      .gates = *gates};
  if (Result<> opened = session.open(&options.input, needs); !opened) return opened;
  if (session.manifests.objects.empty()) return {};
  if (const std::string rules = describe_rules_in_use(session.release.minor);
      !rules.empty() && (options.dry_run == DryRun::client || options.check_first)) {
    session.outcomes.report({.severity = Severity::note, .message = rules, .rule = id_of(Rule::not_checked)});
  }
  session.learn_crds();
  session.resolve();
  warn_of_repeats(session);
  ApplySteps steps(session, options, settings, sink);
  return session.run(steps.run());
}

}  // namespace kfast
