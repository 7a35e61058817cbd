#include "cli/offline_command.h"

#include <unistd.h>

#include "base/text.h"

namespace kfast::cli {

Usage OfflineCommand::completed(Usage usage, Input& input, bool& warnings_as_errors) {
  const Flags shared = {
      {"warnings-as-errors", 0, &warnings_as_errors, "", "Count what has a warning as invalid"},
      {"summary", 0, &prints_summary_, "", "End with the counts of valid, invalid and skipped objects"},
      {"output", 'o', &format_, "text|json|junit|sarif|github", "The format of the findings"},
      {"no-color", 0, Flag::Lacking(), "", "set NO_COLOR=1"},
  };
  usage.flags = joined({input_flags(input), usage.flags, shared});
  usage.arguments = &paths_;
  usage.arguments_name = "[PATH...]";
  usage.error_status = 2;
  return usage;
}

void OfflineCommand::complete_input(Input& input, bool may_be_empty) {
  input.recursive = input.recursive || (!paths_.empty() && input.paths.empty());
  input.paths.insert(input.paths.end(), paths_.begin(), paths_.end());
  names_no_input_ = input.paths.empty() && input.kustomization.empty() && !may_be_empty;
  if (names_no_input_ && isatty(STDIN_FILENO) == 0) input.paths = {"-"};
}

Result<> OfflineCommand::finish(VerdictWriter& writer, ValidateSummary summary) const {
  if (names_no_input_ && summary.valid + summary.invalid + summary.skipped == 0 && summary.error.empty())
    summary.error = "there is no input; name files or folders";
  if (Result<> finished = writer.finish(summary); !finished) return finished;
  return summary.error.empty() ? Result<>() : fail("{}", summary.error);
}

int OfflineCommand::conclude(Console& console, const ValidateSummary& summary,
                             std::string_view subject) const {
  // Someone at a terminal should not have to take silence for success.
  if (prints_summary_ || console.err.is_terminal()) {
    console.out.flush();
    // A document for machines has stdout to itself.
    (prints_summary_ && is_one_of(format_, {"text", "github"}) ? console.out : console.err)
        .write(fmt::format(
            "{}: {} valid, {} invalid, {} skipped{}\n", subject, summary.valid, summary.invalid,
            summary.skipped,
            summary.other_files == 0 ? "" : "; not manifests: " + counted(summary.other_files, "file")));
  }
  return summary.invalid == 0 ? 0 : 1;
}

}  // namespace kfast::cli
