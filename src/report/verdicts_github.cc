#include "base/text.h"
#include "report/finding_text.h"
#include "report/verdict_writer.h"

namespace kfast {
namespace {

// Line breaks, which would start another workflow command, are escapes already.
std::string github_message(std::string_view text) {
  std::string safe = printable(text);
  replace_all(safe, "%", "%25");
  return safe;
}

std::string github_property(std::string_view text) {
  std::string safe = github_message(text);
  replace_all(safe, ":", "%3A");
  replace_all(safe, ",", "%2C");
  return safe;
}

class GithubVerdicts : public VerdictWriter {
 public:
  explicit GithubVerdicts(Output& output) : output_(output) {}

  void write(const Verdict& verdict) override {
    for (const Finding& finding : verdict.findings) {
      const auto& [file, line, column] = finding.location;
      output_.write(fmt::format(
          "::{} file={}{}::{}\n", finding.severity == Severity::note ? "notice" : to_string(finding.severity),
          github_property(file), line == 0 ? "" : fmt::format(",line={},col={}", line, column),
          github_message(summary_of(finding))));
    }
  }
  Result<> finish(const ValidateSummary& /*summary*/) override { return {}; }

 private:
  Output& output_;
};

}  // namespace

std::unique_ptr<VerdictWriter> make_github_writer(Output& output) {
  return std::make_unique<GithubVerdicts>(output);
}

}  // namespace kfast
