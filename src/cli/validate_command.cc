#include <unistd.h>

#include "base/text.h"
#include "cli/input_flags.h"
#include "kfast/validate.h"
#include "report/verdict_writer.h"

namespace kfast::cli {
namespace {

class ValidateCommand : public Command {
 public:
  Usage usage() override {
    return {
        "validate",
        "Say what an API server would refuse, with no cluster",
        "kfast validate -R manifests/\n"
        "helm template chart/ | kfast validate --crds crds/ --summary -f -\n"
        "kfast validate --kubernetes-version 1.31 -o sarif app.yaml > findings.sarif",
        with_input_flags(
            options_.input,
            {
                {"kubernetes-version", 0, &options_.kubernetes_version, "VERSION",
                 "1.30 to 1.34; the newest by default"},
                {"crds", 0, &options_.crds, "FILE", "A file or folder with CRDs, beside those in the input"},
                {"schemas", 0, &options_.schemas, "DIR", "A cluster's schemas, from kfast schemas export"},
                {"ignore-missing-schemas", 0, &options_.ignore_missing_schemas, "",
                 "Skip objects of unknown kinds"},
                {"skip", 0, &options_.skip, "KINDS", "Leave unchecked: Kind or apiVersion/Kind, with commas",
                 "", true},
                {"reject", 0, &options_.reject, "KINDS", "Refuse objects of these kinds", "", true},
                {"ignore-filename-pattern", 0, &options_.ignore_filename_patterns, "REGEX",
                 "Do not read files whose path matches"},
                {"warnings-as-errors", 0, &options_.warnings_as_errors, "",
                 "Count an object with a warning as invalid"},
                {"summary", 0, &prints_summary_, "",
                 "End with the counts of valid, invalid and skipped objects"},
                {"output", 'o', &format_, "text|json|junit|sarif|github", "The format of the findings"},
            }),
        &paths_,
        "[PATH...]",
        2};
  }

  Result<int> run(Console& console) override {
    // As for kubeconform: a plain argument that is a folder is read whole, and a pipe needs no name.
    Input& input = options_.input;
    add_path_arguments(input, paths_);
    const bool reads_pipe = input.paths.empty() && input.kustomization.empty() && isatty(STDIN_FILENO) == 0;
    if (reads_pipe) input.paths = {"-"};

    const auto writer = make_verdict_writer(format_, console.out);
    options_.every_verdict = writer->wants_every_verdict();
    ValidateSummary summary = validate(options_, [&](const Verdict& verdict) { writer->write(verdict); });
    const std::size_t total = summary.valid + summary.invalid + summary.skipped;
    if (reads_pipe && total == 0 && summary.error.empty())
      summary.error = "there is no input; name files or folders";
    if (const Result<> finished = writer->finish(summary); !finished) return pass_on(finished);
    if (!summary.error.empty()) return fail("{}", summary.error);
    if (prints_summary_) {
      (format_ == "text" || format_ == "github" ? console.out : console.err)
          .write(fmt::format("{}: {} valid, {} invalid, {} skipped\n", counted(total, "object"),
                             summary.valid, summary.invalid, summary.skipped));
    }
    return summary.invalid == 0 ? 0 : 1;
  }

 private:
  ValidateOptions options_;
  std::vector<std::string> paths_;
  std::string format_ = "text";
  bool prints_summary_ = false;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<ValidateCommand>(); }

}  // namespace kfast::cli
