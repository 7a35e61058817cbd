#pragma once

#include <map>
#include <string>
#include <vector>

#include "kfast/apply.h"

namespace kfast {

/// What `--report` writes.
class RunReport {
 public:
  void add(const Outcome& outcome);
  void add(const Finding& finding);
  /// After the outcome that it belongs to.
  void add(const Readiness& readiness);

  [[nodiscard]] std::string to_json(std::string_view command, DryRun dry_run, bool has_succeeded) const;

 private:
  std::vector<std::string> objects_;
  std::vector<std::string> findings_;
};

std::string counters_json(const std::map<std::string, std::size_t>& counters);

}  // namespace kfast
