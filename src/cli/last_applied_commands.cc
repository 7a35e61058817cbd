#include "base/text.h"
#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "report/outcome_printer.h"
#include "value/json_reader.h"
#include "value/json_writer.h"
#include "value/yaml_writer.h"
#include "verbs/last_applied.h"

namespace kfast::cli {
namespace {

class ViewLastApplied : public ClusterCommand {
 public:
  Usage usage() override {
    return {"apply view-last-applied",
            "Show the manifest that was last applied to an object",
            "kfast apply view-last-applied deployment/web\n"
            "kfast apply view-last-applied -o json -f app.yaml",
            joined({input_flags(options_.input),
                    {{"output", 'o', &format_, "yaml|json", "The format; yaml by default"},
                     {"all", 0, Flag::Lacking(), "", "name the objects"}},
                    cluster_flags()}),
            &options_.names,
            "[TYPE/NAME...]"};
  }

 private:
  Result<Ending> execute(const Run& run) override {
    Ending ending{view_last_applied(run.caller, options_)};
    if (!printed_) return pass_on(printed_);
    return ending;
  }

  void print_outcome(Output& output, const Outcome& outcome) override {
    if (outcome.action == Outcome::Action::failed) return;
    const Result<JsonDocument> manifest = JsonDocument::parse(outcome.object);
    if (!manifest) {
      printed_ = fail("{}/{}: its annotation is not JSON; repair it with kfast apply set-last-applied",
                      outcome.kind, outcome.name);
    } else if (format_ == "yaml") {
      output.write(to_yaml(manifest->root()));
    } else {
      output.write(to_indented_json(manifest->root(), 0, 2) + "\n");
    }
  }

  LastAppliedOptions options_;
  std::string format_ = "yaml";
  Result<> printed_;
};

class SetLastApplied : public ClusterCommand {
 public:
  Usage usage() override {
    return {"apply set-last-applied", "Record manifests as last applied, and change nothing else",
            "kfast apply set-last-applied -f app.yaml\n"
            "kfast apply set-last-applied --create-annotation -f adopted.yaml",
            joined({input_flags(options_.input),
                    {{"create-annotation", 0, &options_.creates_annotation, "",
                      "Also for objects that have no annotation yet"},
                     dry_run_flag(dry_run_)},
                    printing_flags(style_),
                    cluster_flags()})};
  }

 private:
  [[nodiscard]] DryRun dry_run() const override { return to_dry_run(dry_run_); }

  Result<Ending> execute(const Run& run) override {
    options_.dry_run = style_.dry_run = dry_run();
    Result<OutcomePrinter> printer = OutcomePrinter::create(style_);
    if (!printer) return pass_on(printer);
    printer_.emplace(std::move(*printer));
    Ending ending{set_last_applied(run.caller, options_)};
    if (!printed_) return pass_on(printed_);
    return ending;
  }

  // Each object on its own, with no List around them.
  void print_outcome(Output& output, const Outcome& outcome) override {
    if (outcome.action == Outcome::Action::unchanged) {
      return output.write(
          fmt::format("set-last-applied {}: no changes required.\n", printable(outcome.name)));
    }
    printer_->print(output, outcome);
    if (printed_) printed_ = printer_->finish(output);
  }

  LastAppliedOptions options_;
  OutcomePrinter::Style style_;
  std::optional<OutcomePrinter> printer_;
  std::string dry_run_;
  Result<> printed_;
};

}  // namespace

std::unique_ptr<Command> view_last_applied_command() { return std::make_unique<ViewLastApplied>(); }
std::unique_ptr<Command> set_last_applied_command() { return std::make_unique<SetLastApplied>(); }

}  // namespace kfast::cli
