#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "report/deploy_printer.h"

namespace kfast::cli {
namespace {

class DeployCommand : public ClusterCommand {
 public:
  Usage usage() override {
    DeployOptions& to = options_;
    return {.name = "deploy",
            .summary = "Check, apply, wait and prune a whole release, and roll it back if it fails",
            .examples =
                "kfast deploy shop -n shop -k overlays/production\n"
                "kfast deploy configmaps/shop -n shop --timeout=10m -f rendered-chart.yaml\n"
                "kfast deploy shop -n shop --dry-run --fail-on data-loss -R -f manifests/",
            .flags = joined(
                {input_flags(to.input),
                 {
                     {"dry-run", 0, &dry_run_, "none|client|true|false", "Print the plan, and write nothing",
                      "client"},
                     {"timeout", 0, &timeout_, "TIME",
                      "For the lock, each hook, each wave and a rollback; 5m by default"},
                     {"no-rollback", 0, &to.no_rollback, "", "After a failure, leave everything as it is"},
                     {"will-run", 0, &to.will_run, "", "Also stop before any write if Pods would not start"},
                     feature_gates_flag(to.feature_gates),
                     ignore_rule_flag(to.ignore_rules),
                     report_flag(),
                 },
                 release_flags(to),
                 readiness_flags(to),
                 cluster_flags()}),
            .arguments = &names_,
            .arguments_name = "NAME"};
  }

 private:
  [[nodiscard]] DryRun dry_run() const override { return to_dry_run(dry_run_); }

  Result<Ending> execute(const Run& run) override {
    if (names_.size() != 1 || names_[0].empty())
      return fail("deploy takes the name of one set; name files with -f");
    const auto timeout = parse_timeout("--timeout", timeout_);
    if (!timeout) return pass_on(timeout);
    options_.applyset = names_[0];
    options_.timeout = *timeout;
    options_.dry_run = dry_run();

    DeployPrinter& printer = printer_.emplace(run.console.out, names_[0], dry_run() != DryRun::none);
    DeployObserver observer;
    observer.on_plan = [&](const review::Review& review) {
      run.status.clear();
      printer.print_plan(review);
    };
    observer.on_phase = [&](const std::string& title) {
      run.status.clear();
      run.report.begin_phase(title);
      printer.print_phase(title);
    };
    const DeploySummary summary = deploy(run.caller, options_, observer);
    run.status.clear();
    run.report.set_result(word_for(summary.result));
    printer.print_result(summary.result);
    return Ending{.summary = summary.run,
                  .status_if_failed = summary.result == DeployResult::forbidden_effect ? 2 : 1,
                  .has_printed_summary = true};
  }

  void print_outcome(Output& /*output*/, const Outcome& outcome) override {
    printer_->print_outcome(outcome);
  }

  DeployOptions options_;
  std::optional<DeployPrinter> printer_;
  std::vector<std::string> names_;
  std::string dry_run_;
  std::string timeout_ = "0";
};

}  // namespace

std::unique_ptr<Command> deploy_command() { return std::make_unique<DeployCommand>(); }

}  // namespace kfast::cli
