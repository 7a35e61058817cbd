#pragma once

#include <map>

#include "base/time.h"
#include "kfast/apply.h"
#include "report/output.h"

namespace kfast {

/// The last line of a terminal: progress during a long run, and a summary at its end. Without a
/// terminal it tells only of waits, in lines that stay.
class StatusLine {
 public:
  explicit StatusLine(Output& output) : output_(output) {}

  void show(const Progress& progress);
  /// Must come before anything else is printed to the terminal.
  void clear();

  void count(Outcome::Action action) { ++counts_[action]; }
  void summarise(bool is_dry_run, bool has_succeeded);

 private:
  void log(const std::string& text);

  Output& output_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
  std::string logged_;
  bool is_shown_ = false;
  std::map<Outcome::Action, std::size_t> counts_;
};

}  // namespace kfast
