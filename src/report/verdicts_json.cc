#include "report/finding_json.h"
#include "report/finding_text.h"
#include "report/verdict_writer.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

class JsonVerdicts : public VerdictWriter {
 public:
  JsonVerdicts(Output& output, std::string more_members)
      : output_(output), more_members_(std::move(more_members)) {
    output_.write(R"({"formatVersion":1,"findings":[)");
  }

  void write(const Verdict& verdict) override {
    for (const Finding& finding : verdict.findings) {
      Arena arena(512);
      output_.write(std::exchange(separator_, ",\n"));
      output_.write(to_json(finding_json(arena, finding)));
    }
  }

  Result<> finish(const ValidateSummary& summary) override {
    output_.write(
        fmt::format("\n],\"summary\":{{\"valid\":{},\"invalid\":{},\"skipped\":{}{}}}", summary.valid,
                    summary.invalid, summary.skipped,
                    summary.other_files == 0 ? "" : fmt::format(",\"otherFiles\":{}", summary.other_files)));
    if (!summary.error.empty()) output_.write(",\"error\":" + to_json(Value::of_string(summary.error)));
    output_.write(more_members_ + "}\n");
    return {};
  }

 private:
  Output& output_;
  std::string more_members_;
  std::string_view separator_ = "\n";
};

}  // namespace

std::unique_ptr<VerdictWriter> make_json_writer(Output& output, std::string more_members) {
  return std::make_unique<JsonVerdicts>(output, std::move(more_members));
}

}  // namespace kfast
