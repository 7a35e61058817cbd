#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kfast/validate.h"

namespace kfast::repo {

/// The verdicts of all sets, with each fault once however many overlays show it.
class MergedVerdicts {
 public:
  explicit MergedVerdicts(const ValidateOptions& options) : options_(options) {}

  /// Those of one set.
  void add(std::vector<Verdict> verdicts);
  /// Whether a build has failed at a line of this file.
  [[nodiscard]] bool has_build_fault_in(const std::string& file) const {
    return files_at_fault_.contains(file);
  }

  [[nodiscard]] const std::vector<Verdict>& all() const { return verdicts_; }
  /// An object whose errors were all told before is not counted again.
  [[nodiscard]] const ValidateSummary& counts() const { return counts_; }

 private:
  void add_one(Verdict verdict, std::map<std::string, std::size_t>& seen_in_set);

  const ValidateOptions& options_;
  std::vector<Verdict> verdicts_;
  std::map<std::string, std::pair<std::size_t, std::size_t>>
      told_at_;  // Which verdict, and which finding of it.
  std::set<std::string> files_at_fault_;
  ValidateSummary counts_;
};

}  // namespace kfast::repo
