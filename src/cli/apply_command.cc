#include "base/text.h"
#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "report/outcome_printer.h"
#include "verbs/apply.h"

namespace kfast::cli {
namespace {

class ApplyCommand : public ClusterCommand {
 public:
  Usage usage() override {
    ApplyOptions& to = options_;
    return {
        "apply", "Create or update objects, as kubectl apply does",
        "kfast apply -R -f manifests/\n"
        "kfast apply --dry-run=client -f app.yaml\n"
        "helm template chart/ | kfast apply --check-first --wait-ready -f -\n"
        "kfast apply -n shop --prune --applyset=shop -k overlays/production",
        joined(
            {input_flags(to.input),
             {
                 dry_run_flag(dry_run_),
                 {"validate", 0, &validation_, "strict|warn|ignore|true|false",
                  "What an unknown field leads to", "strict"},
                 {"check-first", 0, &to.check_first, "",
                  "Validate everything, and write only if all is well"},
                 feature_gates_flag(to.feature_gates),
                 ignore_rule_flag(to.ignore_rules),
                 {"will-run", 0, &to.will_run, "", "With --check-first, also stop if Pods would not start"},
                 {"in-order", 0, &to.in_order, "", "Send one object at a time, as written"},

                 {"overwrite", 0, &to.overwrite, "", "Overwrite changes made by others; on by default"},
                 {"force", 0, &to.force, "", "Delete and create an object that cannot be patched"},
                 {"allow-data-loss", 0, &to.allow_data_loss, "",
                  "Let --force delete claims, volumes, and what has contents or is marked to keep"},

                 {"skip-unchanged", 0, &to.skip_unchanged, "",
                  "With --server-side, send nothing that is sure to change nothing"},
                 {"subresource", 0, &to.subresource, "NAME", "With --server-side, apply to status or scale"},
                 {"prune", 0, &to.prune, "", "Delete what has left the input; see -l, --all, --applyset"},
                 {"all", 0, &to.all, "", "Prune among all objects, whatever their labels"},

                 cascade_flag(cascade_),
                 {"grace-period", 0, &to.deletion.grace_period, "N",
                  "Seconds for a deleted object to shut down"},
                 {"wait", 0, &has_no_effect_, "",
                  "Taken for kubectl's sake; as there, --force always waits and --prune never"},
                 {"wait-ready", 0, &to.wait_ready, "", "Wait until the applied objects are ready"},
                 {"timeout", 0, &timeout_, "TIME", "For each wait; for readiness and prune 5m by default"},

                 report_flag(),
                 {"openapi-patch", 0, &has_no_effect_, "",
                  "Taken for kubectl's sake; the patch is the same either way"},
                 {"record", 0, Flag::Lacking(), "",
                  "set the annotation kubernetes.io/change-cause in the manifest"},
                 {"prune-whitelist", 0, Flag::Lacking(), "KIND", "use --prune-allowlist"},
             },
             readiness_flags(to),
             merging_flags(to),
             printing_flags(style_),
             cluster_flags()})};
  }

 private:
  [[nodiscard]] DryRun dry_run() const override { return to_dry_run(dry_run_); }

  Result<Ending> execute(const Run& run) override {
    const auto timeout = parse_timeout("--timeout", timeout_);
    if (!timeout) return pass_on(timeout);
    options_.timeout = *timeout;
    options_.dry_run = style_.dry_run = dry_run();
    options_.validation = validation_ == "warn"                         ? Validation::warn
                          : is_one_of(validation_, {"ignore", "false"}) ? Validation::ignore
                                                                        : Validation::strict;
    options_.deletion.cascade = to_cascade(cascade_);
    options_.exact_outcomes = run.wants_exact_outcomes;

    style_.is_server_side = options_.server_side;
    Result<OutcomePrinter> printer = OutcomePrinter::create(style_);
    if (!printer) return pass_on(printer);
    options_.keep_objects = printer_.emplace(std::move(*printer)).needs_objects();

    Ending ending{apply_objects(run.caller, options_)};
    run.status.clear();
    const Result<> printed = has_reported_error() ? Result<>() : printer_->finish(run.console.out);
    if (!printed) return pass_on(printed);
    return ending;
  }

  void print_outcome(Output& output, const Outcome& outcome) override { printer_->print(output, outcome); }

  ApplyOptions options_;
  OutcomePrinter::Style style_;
  std::optional<OutcomePrinter> printer_;
  std::string dry_run_;
  std::string validation_;
  std::string cascade_;
  std::string timeout_ = "0";

  bool has_no_effect_ = false;
};

}  // namespace

std::unique_ptr<Command> apply_command() { return std::make_unique<ApplyCommand>(); }

}  // namespace kfast::cli
