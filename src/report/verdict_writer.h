#pragma once

#include <memory>
#include <string_view>

#include "kfast/validate.h"
#include "report/output.h"

namespace kfast {

/// Writes verdicts in one format as they come, in memory that does not grow with their number.
class VerdictWriter {
 public:
  virtual ~VerdictWriter() = default;

  /// Whether it also lists objects without findings.
  [[nodiscard]] virtual bool wants_every_verdict() const { return false; }
  virtual void write(const Verdict& verdict) = 0;
  virtual Result<> finish(const ValidateSummary& summary) = 0;
};

/// `format` is text, json, junit, sarif or github.
std::unique_ptr<VerdictWriter> make_verdict_writer(std::string_view format, Output& output);

/// `more_members` is JSON text to end the document with, a comma before each member.
std::unique_ptr<VerdictWriter> make_json_writer(Output& output, std::string more_members = {});
std::unique_ptr<VerdictWriter> make_junit_writer(Output& output);
std::unique_ptr<VerdictWriter> make_sarif_writer(Output& output);
std::unique_ptr<VerdictWriter> make_github_writer(Output& output);

}  // namespace kfast
