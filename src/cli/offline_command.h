#pragma once

#include "cli/shared_flags.h"
#include "report/verdict_writer.h"

namespace kfast::cli {

/// What the commands that judge files share: plain paths, output formats, and how they end.
class OfflineCommand : public Command {
 protected:
  /// `usage` with the arguments, flags and error status that these commands have in common.
  Usage completed(Usage usage, Input& input, bool& warnings_as_errors);
  /// As for kubeconform, a folder given without -f is read whole, and a pipe needs no name.
  void complete_input(Input& input, bool may_be_empty = false);
  /// Ends the writer's document. Fails if the run could not be made.
  Result<> finish(VerdictWriter& writer, ValidateSummary summary) const;
  /// Prints the summary if it is wanted, and gives the exit status. `subject` is what was counted.
  int conclude(Console& console, const ValidateSummary& summary, std::string_view subject) const;

  [[nodiscard]] const std::string& format() const { return format_; }

 private:
  std::vector<std::string> paths_;
  std::string format_ = "text";
  bool prints_summary_ = false;
  bool names_no_input_ = false;
};

}  // namespace kfast::cli
