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

  // For a deploy.
  void begin_phase(std::string title) { phase_ = std::move(title); }
  void set_result(std::string_view word) { result_ = word; }

  [[nodiscard]] std::string to_json(std::string_view command, DryRun dry_run, bool has_succeeded) const;

 private:
  struct Entry {
    std::string json;
    std::string readiness;
    bool is_of_rollback = false;
  };

  [[nodiscard]] std::string objects_json(bool of_rollback) const;

  std::vector<Entry> objects_;
  std::string phase_;
  std::string_view result_;
  std::vector<std::string> findings_;
};

std::string counters_json(const std::map<std::string, std::size_t>& counters);

}  // namespace kfast
