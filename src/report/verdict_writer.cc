#include "report/verdict_writer.h"

#include "report/finding_text.h"

namespace kfast {
namespace {

class TextVerdicts : public VerdictWriter {
 public:
  explicit TextVerdicts(Output& output) : output_(output) {}

  void write(const Verdict& verdict) override {
    for (const Finding& finding : verdict.findings) print_finding(output_, finding);
    output_.flush();
  }
  Result<> finish(const ValidateSummary& /*summary*/) override { return {}; }

 private:
  Output& output_;
};

}  // namespace

std::unique_ptr<VerdictWriter> make_verdict_writer(std::string_view format, Output& output) {
  if (format == "json") return make_json_writer(output);
  if (format == "junit") return make_junit_writer(output);
  if (format == "sarif") return make_sarif_writer(output);
  if (format == "github") return make_github_writer(output);
  return std::make_unique<TextVerdicts>(output);
}

}  // namespace kfast
