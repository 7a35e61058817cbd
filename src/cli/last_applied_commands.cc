#include "apply/last_applied.h"
#include "base/text.h"
#include "cli/cluster_command.h"
#include "cli/input_flags.h"
#include "report/outcome_printer.h"
#include "value/json_reader.h"
#include "value/json_writer.h"
#include "value/yaml_writer.h"

namespace kfast::cli {
namespace {

class LastAppliedCommand : public ClusterCommand {
 protected:
  LastAppliedOptions& options_for(const Run& run) {
    options.connection = run.connection;
    options.stop = run.stop;
    options.warnings_as_errors = run.warnings_as_errors;
    return options;
  }

  LastAppliedOptions options;
};

class ViewLastApplied : public LastAppliedCommand {
 public:
  Usage usage() override {
    return {"apply view-last-applied",
            "Show the manifest that was last applied to an object",
            "kfast apply view-last-applied deployment/web\n"
            "kfast apply view-last-applied -o json -f app.yaml",
            with_global_flags(with_input_flags(
                options.input, {{"output", 'o', &format_, "yaml|json", "The format; yaml by default"},
                                {"all", 0, Flag::Lacking(), "", "name the objects"}})),
            &options.names,
            "[TYPE/NAME...]"};
  }

 private:
  Result<Ending> execute(const Run& run) override {
    Ending ending{view_last_applied(options_for(run), run.observer)};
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

  std::string format_ = "yaml";
  Result<> printed_;
};

class SetLastApplied : public LastAppliedCommand {
 public:
  Usage usage() override {
    return {"apply set-last-applied", "Record manifests as last applied, and change nothing else",
            "kfast apply set-last-applied -f app.yaml\n"
            "kfast apply set-last-applied --create-annotation -f adopted.yaml",
            with_global_flags(
                with_input_flags(options.input, {
                                                    {"create-annotation", 0, &options.creates_annotation, "",
                                                     "Also for objects that have no annotation yet"},
                                                    dry_run_flag(dry_run_),
                                                    {"output", 'o', &style_.format, "FORMAT",
                                                     "name, json, yaml, jsonpath=... or jsonpath-file=..."},
                                                    {"show-managed-fields", 0, &style_.shows_managed_fields,
                                                     "", "Keep managedFields in JSON and YAML"},
                                                }))};
  }

 private:
  Result<Ending> execute(const Run& run) override {
    options.dry_run = style_.dry_run = to_dry_run(dry_run_);
    Result<OutcomePrinter> printer = OutcomePrinter::create(style_);
    if (!printer) return pass_on(printer);
    printer_.emplace(std::move(*printer));
    Ending ending{set_last_applied(options_for(run), run.observer), options.dry_run};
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

  OutcomePrinter::Style style_;
  std::optional<OutcomePrinter> printer_;
  std::string dry_run_;
  Result<> printed_;
};

}  // namespace

std::unique_ptr<Command> view_last_applied_command() { return std::make_unique<ViewLastApplied>(); }
std::unique_ptr<Command> set_last_applied_command() { return std::make_unique<SetLastApplied>(); }

}  // namespace kfast::cli
