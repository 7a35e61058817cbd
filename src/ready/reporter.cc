#include "ready/reporter.h"

#include <algorithm>

#include "base/text.h"

namespace kfast::ready {

Reporter::Reporter(Session& session, Inspector& inspector) : session_(session), inspector_(inspector) {
  for (const auto* objects : {&session.manifests.objects, &session.manifests.unselected}) {
    for (const Object& object : *objects) {
      if (is_secret(object.root)) masks_.emplace_back(object.root);
    }
  }
}

std::string Reporter::masked(std::string text) const {
  for (const SecretMask& mask : masks_) text = mask.text(text);
  return text;
}

void Reporter::tell_progress(const std::vector<Awaited*>& all) const {
  constexpr std::size_t kMostShown = 3;
  std::vector<const Awaited*> open;
  std::ranges::copy_if(all, std::back_inserter(open), [](const Awaited* one) { return !one->is_ready(); });
  const std::size_t done = all.size() - open.size();
  std::ranges::stable_sort(open, std::greater(), &Awaited::changed_at);
  open.resize(std::min(open.size(), kMostShown));
  std::vector<std::string> lines;
  lines.reserve(open.size());
  for (const Awaited* one : open)
    lines.push_back(fmt::format("{} ({})", one->target->label(), shortened(masked(one->explanation()), 300)));
  session_.outcomes.report_progress(std::move(lines), done, all.size());
}

void Reporter::tell_warning(const Awaited& awaited) const {
  if (!awaited.verdict.warning.empty())
    session_.outcomes.report(
        awaited.target->finding(Severity::warning, kfast::Rule::readiness, masked(awaited.verdict.warning)));
}

Task<> Reporter::look_closely(Awaited& awaited, std::string& log) {
  const std::shared_ptr<const JsonDocument> live = awaited.live;
  if (!live || !has_pods(*awaited.target->resource) || session_.is_over()) co_return;
  Diagnosis diagnosis = co_await inspector_.diagnose_workload(*awaited.target, live->root(), true);
  if (session_.is_over()) co_return;
  // A Pod that was doomed may be between two starts just now.
  if (diagnosis.is_doomed || !awaited.diagnosis.is_doomed) awaited.diagnosis = std::move(diagnosis);
  if (!awaited.diagnosis.groups.empty())
    log = co_await inspector_.read_log(*awaited.target, awaited.diagnosis.groups[0]);
}

Task<> Reporter::tell_failures(const std::vector<Awaited*>& all, bool has_timed_out) {
  constexpr std::size_t kMostLookedAt = 20;
  constexpr std::size_t kMostGroups = 4;
  std::vector<Awaited*> open;
  std::ranges::copy_if(all, std::back_inserter(open), [](const Awaited* one) { return !one->is_ready(); });
  std::stable_partition(open.begin(), open.end(),
                        [](const Awaited* one) { return one->verdict.state == State::failed; });
  std::vector<std::string> logs(open.size());
  const auto look_at = [&](std::size_t i) { return look_closely(*open[i], logs[i]); };
  co_await for_each_index(std::min(open.size(), kMostLookedAt), session_.concurrency(), look_at);

  for (std::size_t i = 0; i < open.size(); ++i) {
    const Awaited& awaited = *open[i];
    const auto tell = [&](Severity severity, const std::string& text) {
      session_.outcomes.report(awaited.target->finding(severity, kfast::Rule::readiness, text));
    };
    const std::string_view ending = awaited.verdict.state == State::failed ? "will not become ready"
                                    : has_timed_out ? "not ready when the timeout passed"
                                                    : "not ready";
    tell(Severity::error, fmt::format("{}: {}", ending, masked(awaited.explanation())));
    const std::vector<PodGroup>& groups = awaited.diagnosis.groups;
    const std::string log = masked(logs[i]);
    for (const std::string_view line : split(trim(log), '\n'))
      tell(Severity::note, fmt::format("log of {}: {}", groups[0].cause.container, shortened(line, 400)));
    for (std::size_t group = 1; group < std::min(groups.size(), kMostGroups); ++group)
      tell(Severity::note, masked(to_string(groups[group])));
  }
  if (open.empty()) co_return;
  for (const auto& [what, why] : inspector_.unreadable()) {
    session_.outcomes.report({.severity = Severity::note,
                              .message = fmt::format("{} might tell more, but could not be read: {}", what,
                                                     shortened(masked(why), 300)),
                              .rule = id_of(kfast::Rule::readiness)});
  }
}

void Reporter::tell_readiness(const Target& target, const Awaited* awaited, bool is_skipped,
                              Clock::time_point start) const {
  using enum Readiness::State;
  const std::optional<std::size_t> position = session_.outcomes.position_of(target);
  if (!session_.observer().on_readiness || !position) return;
  Readiness readiness{*position, is_skipped ? not_awaited : ready};
  if (awaited != nullptr) {
    if (!awaited->is_ready()) readiness.state = awaited->verdict.state == State::failed ? failed : not_ready;
    readiness.reason =
        shortened(masked(awaited->is_ready() ? awaited->verdict.warning : awaited->explanation()), 900);
    readiness.time_taken = std::chrono::floor<std::chrono::milliseconds>(
        std::max(awaited->settled_at.value_or(session_.scheduler.now()), start) - start);
  }
  session_.observer().on_readiness(readiness);
}

}  // namespace kfast::ready
