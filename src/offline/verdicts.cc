#include "offline/verdicts.h"

namespace kfast {

void Verdicts::add(const Location& location, std::vector<Finding> findings) {
  ignored.drop_from(findings);
  const Verdict::Status status = count(findings, true);
  kept.push_back({status, location, "", "", std::move(findings)});
}

void Verdicts::add_input_warning(const Finding& warning) {
  if (ignored.covers(warning)) return;
  if (warning.severity == Severity::note) {
    kept.push_back({.location = {warning.location.file}, .findings = {warning}});
    return;
  }
  if (warnings_as_errors) return add(warning.location, {warning});
  kept.push_back({.location = warning.location, .findings = {warning}});
}

void Verdicts::add(const Object& object, std::vector<Finding> findings, bool is_checked) {
  ignored.drop_from(findings, &object);
  const Verdict::Status status = count(findings, is_checked);
  if (findings.empty() && !keeps_all) return;
  kept.push_back({status, object.location(), std::string(object.shown(object.kind)),
                  std::string(object.shown(object.name())), std::move(findings),
                  std::string(object.shown(object.namespace_name()))});
}

Verdict::Status Verdicts::count(std::vector<Finding>& findings, bool is_checked) {
  using enum Verdict::Status;
  Verdict::Status status = is_checked ? valid : skipped;
  for (Finding& finding : findings) {
    if (warnings_as_errors && finding.severity == Severity::warning) finding.severity = Severity::error;
    if (finding.severity == Severity::error) status = invalid;
  }
  ++(status == valid ? counts.valid : status == invalid ? counts.invalid : counts.skipped);
  return status;
}

}  // namespace kfast
