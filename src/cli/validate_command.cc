#include "base/text.h"
#include "cli/offline_command.h"
#include "report/finding_text.h"

namespace kfast::cli {
namespace {

class ValidateCommand : public OfflineCommand {
 public:
  Usage usage() override {
    ValidateOptions& to = options_;
    const Flags flags = {
        {"repo", 0, &to.repository, "DIR",
         "Check a repository: its overlays, and the manifests that none uses"},
        {"verbose", 'v', &to.lists_other_files, "", "With --repo, list the files that are no manifests"},
        {"namespace", 'n', &to.namespace_name, "NAME", "For objects that name none, in place of default"},
        {"skip", 0, &to.skip, "KINDS", "Leave unchecked: Kind or apiVersion/Kind, with commas", "", true},
        {"reject", 0, &to.reject, "KINDS", "Refuse objects of these kinds", "", true},
        {"ignore-filename-pattern", 0, &to.ignore_filename_patterns, "REGEX",
         "Do not read files whose path matches"},
        {"strict", 0, Flag::Lacking(), "", "it is always strict, so leave it out"},
        {"schema-location", 0, Flag::Lacking(), "URL",
         "the schemas are built in; add others with --crds or --schemas"},
        {"exit-on-error", 0, Flag::Lacking(), "", "it reports every fault, so leave it out"},
        {"cache", 0, Flag::Lacking(), "DIR", "it downloads no schemas, so leave it out"},
    };
    return completed({"validate", "Say what an API server would refuse, with no cluster",
                      "kfast validate manifests/\n"
                      "kfast validate --repo .\n"
                      "helm template chart/ | kfast validate --crds crds/ --summary\n"
                      "kfast validate --kubernetes-version 1.31 -o sarif app.yaml > findings.sarif",
                      joined({judging_flags(to), flags})},
                     to.input, to.warnings_as_errors);
  }

  Result<int> run(Console& console) override {
    const bool is_repository = !options_.repository.empty();
    if (options_.lists_other_files && !is_repository)
      return fail("-v needs --repo; --summary counts all objects, and -o junit lists them");
    complete_input(options_.input, is_repository);
    const auto writer = make_verdict_writer(format(), console.out);
    options_.every_verdict = writer->wants_every_verdict();
    bool has_warned = false;
    const ValidateSummary summary = validate(options_, [&](const Verdict& verdict) {
      // What is said of a whole pipe or folder goes to stderr, and into any document for machines.
      const bool is_about_input =
          verdict.location.line == 0 && (!is_repository || verdict.location.file == options_.repository);
      if (!is_about_input || format() != "text") writer->write(verdict);
      if (!is_about_input) return;
      has_warned = true;
      for (const Finding& finding : verdict.findings) print_finding(console.err, finding);
    });
    if (const Result<> finished = finish(*writer, summary); !finished) return pass_on(finished);
    const std::size_t total = summary.valid + summary.invalid + summary.skipped;
    if (total == 0 && !has_warned)
      print_finding(console.err, {.severity = Severity::note, .message = "there was no object to check"});
    return conclude(console, summary, counted(total, "object"));
  }

 private:
  ValidateOptions options_;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<ValidateCommand>(); }

}  // namespace kfast::cli
