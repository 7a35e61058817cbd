#include "base/files.h"
#include "base/text.h"
#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "report/diff_printer.h"

namespace kfast::cli {
namespace {

class DiffCommand : public ClusterCommand {
 public:
  Usage usage() override {
    DiffOptions& to = options_;
    return {.name = "diff",
            .summary = "Show what apply would change; exit 1 if there is anything",
            .examples =
                "kfast diff -R -f manifests/\n"
                "kfast diff -n shop --prune --applyset=shop -k overlays/production\n"
                "KUBECTL_EXTERNAL_DIFF=meld kfast diff --server-side -f app.yaml",
            .flags = joined(
                {input_flags(to.input),
                 {
                     {"prune", 0, &to.prune, "", "Also show what apply --prune would delete"},
                     {"show-managed-fields", 0, &to.shows_managed_fields, "", "Compare managedFields too"},
                     {"show-secrets", 0, &to.shows_secrets, "", "Print the values of Secrets"},
                     report_flag(),
                 },
                 merging_flags(to),
                 cluster_flags()}),
            .error_status = 2};
  }

 private:
  [[nodiscard]] DryRun dry_run() const override { return DryRun::server; }

  Result<Ending> execute(const Run& run) override {
    const std::string external(trim(environment("KUBECTL_EXTERNAL_DIFF")));
    options_.keeps_equal = !external.empty();
    Comparisons comparisons;
    const RunSummary summary = diff_objects(run.caller, options_, comparisons);
    if (has_reported_error()) return Ending{summary};
    run.status.clear();
    const Result<int> status = external.empty() ? print_diff(run.console.out, comparisons)
                                                : run_external_diff(external, comparisons);
    if (!status) return pass_on(status);
    return Ending{summary, *status};
  }

  DiffOptions options_;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace kfast::cli
