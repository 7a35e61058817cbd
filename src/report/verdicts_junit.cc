#include "base/source.h"
#include "base/spool.h"
#include "base/text.h"
#include "report/finding_text.h"
#include "report/verdict_writer.h"

namespace kfast {
namespace {

std::string xml_escaped(std::string_view text) {
  std::string safe = printable(text);
  replace_all(safe, "&", "&amp;");
  replace_all(safe, "<", "&lt;");
  replace_all(safe, ">", "&gt;");
  replace_all(safe, "\"", "&quot;");
  // XML has no way to hold these two.
  replace_all(safe, "\xef\xbf\xbe", "\\ufffe");
  replace_all(safe, "\xef\xbf\xbf", "\\uffff");
  return safe;
}

std::string junit_name(const Verdict& verdict) {
  if (verdict.kind.empty()) return to_string(verdict.location);
  if (verdict.namespace_name.empty()) return fmt::format("{}/{}", verdict.kind, verdict.name);
  return fmt::format("{}/{}/{}", verdict.kind, verdict.namespace_name, verdict.name);
}

std::string junit_case(const Verdict& verdict) {
  std::string lines;
  std::string first_error;
  for (const Finding& finding : verdict.findings) {
    const std::string line =
        xml_escaped(fmt::format("{}: {}", to_string(finding.location), summary_of(finding)));
    if (first_error.empty() && finding.severity == Severity::error) first_error = line;
    lines += line + "\n";
  }
  std::string body;
  if (verdict.status == Verdict::Status::invalid) {
    body = fmt::format("<failure message=\"{}\">{}</failure>", first_error, lines);
  } else if (verdict.status == Verdict::Status::skipped) {
    body = "<skipped/>";
  } else if (!lines.empty()) {
    body = fmt::format("<system-out>{}</system-out>", lines);
  }
  return fmt::format(
      "    <testcase name=\"{0}\" classname=\"{1}\" file=\"{1}\" line=\"{2}\">{3}</testcase>\n",
      xml_escaped(junit_name(verdict)), xml_escaped(verdict.location.file), verdict.location.line, body);
}

// The totals come first in this format, so the cases wait in a spool.
class JunitVerdicts : public VerdictWriter {
 public:
  explicit JunitVerdicts(Output& output) : output_(output) {}

  [[nodiscard]] bool wants_every_verdict() const override { return true; }

  void write(const Verdict& verdict) override {
    ++count_;
    if (spooled_) spooled_ = cases_.push(junit_case(verdict));
  }

  Result<> finish(const ValidateSummary& summary) override {
    if (!spooled_) return spooled_;
    const std::size_t errors = summary.error.empty() ? 0 : 1;
    const std::string totals =
        fmt::format(R"(name="kfast" tests="{}" failures="{}" errors="{}" skipped="{}")", count_ + errors,
                    summary.invalid, errors, summary.skipped);
    output_.write(fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals));
    while (true) {
      const auto one = cases_.pop();
      if (!one) return pass_on(one);
      if (!*one) break;
      output_.write(**one);
    }
    if (errors > 0) {
      output_.write(
          fmt::format("    <testcase name=\"run\" classname=\"kfast\"><error message=\"{}\"/></testcase>\n",
                      xml_escaped(summary.error)));
    }
    output_.write("  </testsuite>\n</testsuites>\n");
    return {};
  }

 private:
  Output& output_;
  Spool cases_;
  std::size_t count_ = 0;
  Result<> spooled_;
};

}  // namespace

std::unique_ptr<VerdictWriter> make_junit_writer(Output& output) {
  return std::make_unique<JunitVerdicts>(output);
}

}  // namespace kfast
