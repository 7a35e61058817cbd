#include "base/encoding.h"
#include "base/rule.h"
#include "base/text.h"
#include "report/finding_json.h"
#include "report/finding_text.h"
#include "report/verdict_writer.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

std::string sarif_uri(const std::string& file) {
  if (file.starts_with("http://") || file.starts_with("https://")) return file;
  std::string uri = encode_url_part(file.starts_with("./") ? file.substr(2) : file);
  replace_all(uri, "%2F", "/");
  return file.starts_with('/') ? "file://" + uri : uri;
}

std::string sarif_result(const Finding& finding) {
  const Location& location = finding.location;
  const std::string region = location.line == 0
                                 ? ""
                                 : fmt::format(R"(,"region":{{"startLine":{},"startColumn":{}}})",
                                               location.line, std::max<std::int64_t>(location.column, 1));
  Arena arena(256);
  MapBuilder origin;
  add_origin(origin, finding);
  return fmt::format(R"({{"ruleId":"{}","level":"{}","message":{{"text":{}}},)"
                     R"("locations":[{{"physicalLocation":{{"artifactLocation":{{"uri":{}}}{}}}}}]{}}})",
                     finding.rule, to_string(finding.severity),
                     to_json(Value::of_string(summary_of(finding))),
                     to_json(Value::of_string(sarif_uri(location.file))), region,
                     origin.empty() ? "" : R"(,"properties":)" + to_json(origin.build(arena)));
}

std::string sarif_rules() {
  std::vector<std::string> rules;
  for (const RuleEntry& entry : all_rules())
    rules.push_back(fmt::format(R"({{"id":"{}","shortDescription":{{"text":{}}}}})", entry.id,
                                to_json(Value::of_string(entry.summary))));
  return join(rules, ",");
}

class SarifVerdicts : public VerdictWriter {
 public:
  explicit SarifVerdicts(Output& output) : output_(output) {
    output_.write(R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{)"
                  R"("tool":{"driver":{"name":"kfast","version":")" KFAST_VERSION R"(","rules":[)");
    output_.write(sarif_rules());
    output_.write(R"(]}},"columnKind":"unicodeCodePoints","results":[)");
  }

  void write(const Verdict& verdict) override {
    for (const Finding& finding : verdict.findings) {
      output_.write(std::exchange(separator_, ",\n"));
      output_.write(sarif_result(finding));
    }
  }

  Result<> finish(const ValidateSummary& summary) override {
    output_.write(
        fmt::format("\n],\"invocations\":[{{\"executionSuccessful\":{}}}]}}]}}\n", summary.error.empty()));
    return {};
  }

 private:
  Output& output_;
  std::string_view separator_ = "\n";
};

}  // namespace

std::unique_ptr<VerdictWriter> make_sarif_writer(Output& output) {
  return std::make_unique<SarifVerdicts>(output);
}

}  // namespace kfast
