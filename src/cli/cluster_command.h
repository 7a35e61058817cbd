#pragma once

#include <functional>

#include "cli/command.h"
#include "kfast/apply.h"
#include "report/status_line.h"

namespace kfast::cli {

/// What the commands that talk to a cluster share: kubectl's global flags, signals, findings on
/// stderr, the status line, `--stats` and `--report`.
class ClusterCommand : public Command {
 public:
  Result<int> run(Console& console) final;

 protected:
  struct Run {
    Console& console;
    StatusLine& status;
    const Connection& connection;
    /// Its `on_outcome` calls `print_outcome`.
    const Observer& observer;
    std::stop_token stop;
    bool warnings_as_errors;
    /// Someone will look at whether each object changed.
    bool wants_exact_outcomes;
  };

  struct Ending {
    RunSummary summary;
    DryRun dry_run = DryRun::none;
    int status_if_succeeded = 0;
  };

  virtual Result<Ending> execute(const Run& run) = 0;
  virtual void print_outcome(Output& /*output*/, const Outcome& /*outcome*/) {}

  /// `flags`, and the global ones after them.
  std::vector<Flag> with_global_flags(std::vector<Flag> flags);
  Flag report_flag();
  /// Unlike the summary, this does not count warnings.
  [[nodiscard]] bool has_reported_error() const { return has_reported_error_; }

 private:
  Result<Ending> execute_with(Console& console, StatusLine& status, const Observer& observer,
                              const std::stop_token& stop);
  Result<> write_stats(Console& console, const RunSummary& summary) const;

  Connection connection_;
  std::string request_timeout_ = "0";
  std::string stats_;
  std::string report_;
  int verbosity_ = 0;
  bool warnings_as_errors_ = false;
  bool has_reported_error_ = false;
};

/// A duration such as `90s` or `2m`; a bare number counts seconds.
Result<std::chrono::milliseconds> parse_timeout(std::string_view flag, const std::string& text);

Flag dry_run_flag(std::string& choice);
DryRun to_dry_run(std::string_view choice);

Flag cascade_flag(std::string& choice);
Deletion::Cascade to_cascade(std::string_view choice);

}  // namespace kfast::cli
