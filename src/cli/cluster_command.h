#pragma once

#include <functional>

#include "cli/shared_flags.h"
#include "report/run_report.h"
#include "report/status_line.h"
#include "run/caller.h"

namespace kfast::cli {

/// What the commands that talk to a cluster share: the flags for that, signals, findings on
/// stderr, the status line, `--stats` and `--report`.
class ClusterCommand : public Command {
 public:
  Result<int> run(Console& console) final;

 protected:
  struct Run {
    Console& console;
    StatusLine& status;
    /// Its observer's `on_outcome` calls `print_outcome`.
    Caller caller;
    /// Someone will look at whether each object changed.
    bool wants_exact_outcomes;
    RunReport& report;
  };

  struct Ending {
    RunSummary summary;
    int status_if_succeeded = 0;
    std::optional<int> status_if_failed;  ///< In place of the command's usual one.
    bool has_printed_summary = false;
  };

  virtual Result<Ending> execute(const Run& run) = 0;
  [[nodiscard]] virtual DryRun dry_run() const { return DryRun::none; }
  virtual void print_outcome(Output& /*output*/, const Outcome& /*outcome*/) {}

  Flags cluster_flags();
  Flag report_flag();
  /// Unlike the summary, this does not count warnings.
  [[nodiscard]] bool has_reported_error() const { return has_reported_error_; }

 private:
  Result<> begin_report();
  Result<> write_stats(Console& console, const RunSummary& summary) const;

  Connection connection_;
  std::string request_timeout_ = "0";
  std::string kuberc_;
  std::string stats_;
  std::string report_;
  int verbosity_ = 0;
  bool warnings_as_errors_ = false;
  bool has_reported_error_ = false;
};

}  // namespace kfast::cli
