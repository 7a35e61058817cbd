#pragma once

#include <map>

#include "base/time.h"
#include "report/outcome_printer.h"
#include "verbs/deploy.h"

namespace kfast {

/// For `--report`.
std::string_view word_for(DeployResult result);

/// What a deploy prints to standard output.
class DeployPrinter {
 public:
  DeployPrinter(Output& output, std::string set_name, bool is_dry_run);

  /// Its summary, or for a dry run all of it.
  void print_plan(const review::Review& review);
  void print_phase(const std::string& title);
  /// Only what has changed.
  void print_outcome(const Outcome& outcome);
  void print_result(DeployResult result);

 private:
  Output& output_;
  std::string set_name_;
  bool is_dry_run_;
  OutcomePrinter lines_;
  Clock::time_point started_ = Clock::now();
  std::map<Outcome::Action, std::size_t> counts_;
};

}  // namespace kfast
