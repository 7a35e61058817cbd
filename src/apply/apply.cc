#include "apply/apply.h"

#include "apply/applier.h"
#include "apply/applyset.h"
#include "apply/resolve.h"
#include "apply/wait_ready.h"
#include "base/text.h"

namespace kfast {
namespace {

struct Clash {
  bool holds;
  std::string_view message;
};

Result<> check_options(const ApplyJob& job) {
  const bool has_selector = !job.input.selector.empty();
  const bool has_set = !job.applyset.empty();
  for (const auto& [holds, message] : std::initializer_list<Clash>{
           {job.force_conflicts && !job.server_side, "--force-conflicts needs --server-side"},
           {!job.subresource.empty() && !job.server_side, "--subresource needs --server-side"},
           {job.server_side && job.dry_run == DryRun::client,
            "--server-side cannot be used with --dry-run=client; use --dry-run=server"},
           {job.force && job.server_side,
            "--force cannot be used with --server-side; to take over fields, use --force-conflicts"},
           {job.force && job.dry_run == DryRun::server,
            "--force cannot be used with --dry-run=server; use --dry-run=client"},
           {job.force && job.prune, "--force cannot be used with --prune; prune in a run of its own"},
           {job.all && has_selector, "--all cannot be used with -l; keep one"},
           {has_set && !job.prune, "--applyset needs --prune"},
           {has_set && (job.all || has_selector || !job.prune_allowlist.empty()),
            "--applyset cannot be used with --all, -l or --prune-allowlist, since the set says what to "
            "prune"},
           {job.prune && !has_set && !job.is_diff && !job.all && !has_selector,
            "--prune needs -l, --applyset, or --all to prune all that was ever applied"},
           {job.prune && !has_set && !job.is_diff && job.server_side,
            "--prune with --server-side needs --applyset"},
       }) {
    if (holds) return fail("{}", message);
  }
  return {};
}

void warn_of_repeats(Ledger& ledger) {
  for (Item* item : ledger.open_items()) {
    if (item->first_definition == nullptr) continue;
    const std::string first = to_string(item->first_definition->object->location());
    item->findings.push_back(Ledger::finding(
        *item, Severity::warning, fmt::format("also defined at {}; the last definition wins", first)));
  }
}

class ApplyRun {
 public:
  ApplyRun(Session& session, const ApplyJob& job)
      : session_(session), job_(job), schemas_(session), applier_(session, job, schemas_) {}

  Task<Result<>> run() {
    Result<> result = co_await choose_what_to_prune();
    const auto announce = [this] { return announce_set(); };
    if (result) result = co_await applier_.run(announce);
    if (job_.prune && result && !is_clean()) {
      session_.ledger.report(
          {.severity = Severity::note, .message = "nothing was pruned, since not everything was applied"});
    }
    if (job_.prune && result && is_clean()) result = co_await prune(session_, job_, scope_);
    if (set_ && result && is_clean()) result = co_await set_->settle();
    if (job_.wait_ready && job_.writes() && result && is_clean())
      co_await wait_until_ready(session_, schemas_, job_.timeout);
    co_await schemas_.finish();
    co_return result;
  }

 private:
  [[nodiscard]] bool is_clean() const { return !session_.is_over() && !session_.ledger.has_errors(); }

  // Before any write, so that a mistake in it stops the run.
  Task<Result<>> choose_what_to_prune() {
    if (!job_.prune) co_return Result<>();
    Result<PruneScope> scope;
    if (job_.applyset.empty()) {
      scope = co_await plain_prune_scope(session_, job_);
    } else {
      Result<ApplySet> set = co_await ApplySet::open(session_, job_);
      if (!set) co_return pass_on(set);
      scope = set_.emplace(std::move(*set)).prune_scope();
    }
    if (!scope) co_return pass_on(scope);
    scope_ = std::move(*scope);
    co_return Result<>();
  }

  Task<Result<>> announce_set() {
    if (!set_) co_return Result<>();
    Result<> announced = co_await set_->announce();
    if (announced) co_return announced;
    // On a first install the parent's Namespace comes with the input.
    for (Item* item : session_.ledger.open_items()) {
      if (!item->is("", "Namespace") || item->name != session_.demanded_namespace() ||
          !contains(announced.error().message, "not found"))
        continue;
      co_await applier_.apply_item(*item);
      co_return co_await set_->announce();
    }
    co_return announced;
  }

  Session& session_;
  const ApplyJob& job_;
  SchemaLoader schemas_;
  Applier applier_;
  std::optional<ApplySet> set_;
  PruneScope scope_;
};

}  // namespace

Result<> run_apply(Session& session, const ApplyJob& job) {
  if (Result<> checked = check_options(job); !checked) return checked;
  const Session::Needs needs{.may_be_offline = job.dry_run == DryRun::client && !job.prune,
                             .schemas = job.reads_live() || !job.writes() || job.wait_ready,
                             .version = !job.writes() || job.check_first,
                             .after_fault = job.check_first ? AfterFault::read_on
                                            : job.validation == Validation::ignore
                                                ? AfterFault::stop_at_syntax_error
                                                : AfterFault::stop_at_any};
  if (Result<> opened = session.open(&job.input, needs); !opened) return opened;
  if (session.manifests.objects.empty()) {
    const bool is_explained = job.is_diff || !session.manifests.remarks.empty();
    return is_explained ? Result<>()
                        : fail("no objects passed to apply; {}", job.input.selector.empty()
                                                                     ? "check that the input is not empty"
                                                                     : "check that -l matches their labels");
  }
  session.learn_crds();
  resolve_objects(session);
  warn_of_repeats(session.ledger);
  ApplyRun run(session, job);
  return session.run(run.run());
}

}  // namespace kfast
