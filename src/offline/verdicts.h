#pragma once

#include <span>
#include <vector>

#include "kfast/validate.h"
#include "manifest/batch.h"
#include "validate/ignored_rules.h"

namespace kfast {

/// Verdicts in input order, and how many there are of each sort.
struct Verdicts {
  bool warnings_as_errors = false;
  /// Else one without findings is only counted, since working out its location takes time.
  bool keeps_all = true;
  IgnoredRules ignored;
  ValidateSummary counts;
  std::vector<Verdict> kept;
  /// For those of one batch: its file, unless the batch held nothing at all.
  std::string file;

  /// `judge(object, findings)` adds to what the reader found, and says whether it checked the object.
  /// A fault in the input is a verdict of its own.
  template <class JudgeOne>
  void add_all(std::span<const Object> objects, std::span<const Batch::Remark> remarks, JudgeOne judge) {
    for (std::size_t index = 0; index <= objects.size(); ++index) {
      std::vector<Finding> findings;
      for (; !remarks.empty() && remarks[0].objects_before == index; remarks = remarks.subspan(1)) {
        const Finding& finding = remarks[0].finding;
        if (remarks[0].hides_objects || finding.severity == Severity::note) {
          add_input_warning(finding);
        } else if (finding.severity == Severity::error) {
          if (!ignored.covers(finding)) add(finding.location, {finding});
        } else {
          findings.push_back(finding);
        }
      }
      if (index == objects.size()) break;
      const bool is_checked = judge(objects[index], findings);
      add(objects[index], std::move(findings), is_checked);
    }
  }

  /// For something that is no object.
  void add(const Location& location, std::vector<Finding> findings);
  /// It is no valid object, so it counts only as an error. A note is about the input as a whole.
  void add_input_warning(const Finding& warning);

 private:
  void add(const Object& object, std::vector<Finding> findings, bool is_checked);
  Verdict::Status count(std::vector<Finding>& findings, bool is_checked);
};

}  // namespace kfast
