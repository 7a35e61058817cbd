#include "repo/merged_verdicts.h"

#include <fmt/core.h>

#include "base/rule.h"
#include "base/source.h"
#include "base/text.h"

namespace kfast::repo {
namespace {

// Names, and places in lists, differ from one overlay to the next, and messages quote them.
std::string identity_of_fault(const Finding& finding) {
  std::string field = finding.field;
  std::erase_if(field, is_digit);
  return fmt::format("{} {} {} {} {}", to_string(finding.location), finding.rule,
                     static_cast<int>(finding.severity), finding.kind, field);
}

bool holds_an_error(const Verdict& verdict) {
  return std::ranges::count(verdict.findings, Severity::error, &Finding::severity) > 0;
}

}  // namespace

void MergedVerdicts::add(std::vector<Verdict> verdicts) {
  std::map<std::string, std::size_t> seen_in_set;
  for (Verdict& verdict : verdicts) add_one(std::move(verdict), seen_in_set);
}

void MergedVerdicts::add_one(Verdict verdict, std::map<std::string, std::size_t>& seen_in_set) {
  using enum Verdict::Status;
  bool repeats_an_error = false;
  for (Finding& finding : std::exchange(verdict.findings, {})) {
    if (options_.warnings_as_errors && finding.severity == Severity::warning)
      finding.severity = Severity::error;
    if (finding.rule == id_of(Rule::kustomization)) files_at_fault_.insert(finding.location.file);
    // One line may break several objects of one overlay.
    std::string identity = identity_of_fault(finding);
    identity += fmt::format(" {}", ++seen_in_set[identity]);
    const auto [told, is_new] =
        told_at_.try_emplace(std::move(identity), verdicts_.size(), verdict.findings.size());
    if (is_new) {
      verdict.findings.push_back(std::move(finding));
    } else {
      Finding& first = verdicts_[told->second.first].findings[told->second.second];
      first.overlay_count += finding.overlay_count;
      repeats_an_error = repeats_an_error || finding.severity == Severity::error;
    }
  }
  const bool is_unchecked_build = verdict.kind.empty() && !verdict.findings.empty() &&
                                  !verdict.findings[0].overlay.empty() &&
                                  verdict.findings[0].rule == id_of(Rule::not_checked);
  verdict.status = holds_an_error(verdict)                           ? invalid
                   : verdict.status == skipped || is_unchecked_build ? skipped
                                                                     : valid;
  const bool is_counted = verdict.status != valid || (!verdict.kind.empty() && !repeats_an_error);
  if (is_counted)
    ++(verdict.status == valid     ? counts_.valid
       : verdict.status == invalid ? counts_.invalid
                                   : counts_.skipped);
  if (!verdict.findings.empty() || (is_counted && options_.every_verdict))
    verdicts_.push_back(std::move(verdict));
}

}  // namespace kfast::repo
