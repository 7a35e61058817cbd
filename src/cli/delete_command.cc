#include <unistd.h>

#include "base/files.h"
#include "base/rule.h"
#include "base/text.h"
#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "report/outcome_printer.h"
#include "verbs/delete.h"

namespace kfast::cli {
namespace {

class DeleteCommand : public ClusterCommand {
 public:
  Usage usage() override {
    DeleteOptions& to = options_;
    constexpr std::string_view kOnlyFiles =
        "it deletes only what files or --applyset name; use kubectl delete";
    return {
        .name = "delete",
        .summary = "Delete the objects that files name, or a whole set, and wait until they are gone",
        .examples =
            "kfast delete -R -f manifests/\n"
            "kfast delete --ignore-not-found --timeout=2m -k overlays/preview\n"
            "kfast delete -n shop --applyset=shop",
        .flags = joined(
            {input_flags(to.input),
             {
                 {"applyset", 0, &to.applyset, "NAME",
                  "Delete this whole set; the input then only brings its hooks"},
                 applyset_namespace_flag(to.applyset_namespace),
                 {"allow-data-loss", 0, &to.allows_data_loss, "",
                  "With --applyset, also delete claims, volumes, and what has contents"},
                 dry_run_flag(dry_run_),
                 {"ignore-not-found", 0, &ignores_missing_, "true|false",
                  "Do not count a missing object as a failure; on with -l", "true"},
                 cascade_flag(cascade_),
                 {"grace-period", 0, &to.deletion.grace_period, "N", "Seconds for an object to shut down"},
                 {"now", 0, &is_now_, "", "The same as --grace-period=1"},
                 {"force", 0, &is_forced_, "", "Remove objects without waiting for them to shut down"},
                 {"wait", 0, &to.waits, "", "Wait until they are gone; on by default"},
                 {"timeout", 0, &timeout_, "TIME", "For the wait; none by default, or 5m for a set"},
                 {"output", 'o', &style_.format, "name", "Print shorter lines"},
                 report_flag(),
                 {"all", 0, Flag::Lacking(), "", kOnlyFiles},
                 {"all-namespaces", 'A', Flag::Lacking(), "", kOnlyFiles},
                 {"field-selector", 0, Flag::Lacking(), "FIELDS", kOnlyFiles},
                 {"raw", 0, Flag::Lacking(), "URI", kOnlyFiles},
                 {"interactive", 'i', &is_interactive_, "", "List the objects, and ask before deleting them"},
             },
             cluster_flags()}),
        .instead_of_arguments =
            "kfast deletes only what -f, -k or --applyset names; to delete by name, use kubectl delete"};
  }

 private:
  // In kubectl's words, and with its answers.
  static bool ask(const Run& run, const std::vector<std::string>& names) {
    Output& out = run.console.out;
    out.write(fmt::format("You are about to delete the following {} resource(s):\n", names.size()));
    for (const std::string& name : names) out.write(printable(name) + "\n");
    out.write("Do you want to continue? (y/N): ");
    out.flush();
    const std::optional<std::string> answer = read_line(STDIN_FILENO, run.caller.stop);
    if (answer && to_lower(trim(*answer)) == "y") return true;
    out.write("deletion is cancelled\n");
    if (!answer) {
      run.caller.observer.on_finding(
          {.severity = run.caller.stop.stop_requested() ? Severity::error : Severity::warning,
           .message = "nothing was deleted, since no answer came",
           .hint = "--interactive=false does not ask",
           .rule = id_of(Rule::unfinished)});
    }
    return false;
  }

  [[nodiscard]] DryRun dry_run() const override { return to_dry_run(dry_run_); }

  Result<Ending> execute(const Run& run) override {
    int& grace_period = options_.deletion.grace_period;
    const auto timeout = parse_timeout("--timeout", timeout_);
    if (!timeout) return pass_on(timeout);
    if (!style_.format.empty() && style_.format != "name")
      return fail("delete has only one output format: -o name");
    if (options_.applyset.empty() && (options_.allows_data_loss || !options_.applyset_namespace.empty()))
      return fail("--allow-data-loss and --applyset-namespace need --applyset");
    if (is_now_ && grace_period != -1) return fail("--now cannot be used with --grace-period; keep one");
    if (is_now_ || (grace_period == 0 && !is_forced_)) grace_period = 1;
    if (is_forced_ && grace_period > 0)
      return fail("--force cannot be used with a grace period above 0; keep one");
    if (is_forced_) {
      grace_period = 0;
      run.caller.observer.on_finding(
          {.severity = Severity::note,
           .message = "--force does not wait for objects to shut down, so their processes may go on running",
           .rule = id_of(Rule::being_deleted)});
    }
    options_.ignores_missing =
        ignores_missing_.empty() ? !options_.input.selector.empty() : ignores_missing_ == "true";
    if (is_interactive_) options_.confirm = [&](const auto& names) { return ask(run, names); };
    options_.timeout = *timeout;
    options_.dry_run = style_.dry_run = dry_run();
    options_.deletion.cascade = to_cascade(cascade_);

    style_.is_forced_deletion = is_forced_;
    printer_.emplace(*OutcomePrinter::create(style_));

    if (!options_.applyset.empty()) return Ending{delete_set(run.caller, options_)};
    RunSummary summary = delete_objects(run.caller, options_);
    if (summary.succeeded && summary.counters["objects"] == 0) run.console.out.write("No resources found\n");
    return Ending{summary};
  }

  void print_outcome(Output& output, const Outcome& outcome) override {
    if (outcome.action != Outcome::Action::unchanged) printer_->print(output, outcome);
  }

  DeleteOptions options_;
  OutcomePrinter::Style style_;
  std::optional<OutcomePrinter> printer_;
  std::string dry_run_;
  std::string cascade_;
  std::string timeout_ = "0";
  std::string ignores_missing_;
  bool is_interactive_ = false;
  bool is_now_ = false;
  bool is_forced_ = false;
};

}  // namespace

std::unique_ptr<Command> delete_command() { return std::make_unique<DeleteCommand>(); }

}  // namespace kfast::cli
