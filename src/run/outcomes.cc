#include "run/outcomes.h"

#include <algorithm>

#include "base/text.h"
#include "run/advice.h"
#include "validate/warnings/server_warnings.h"

namespace kfast {
namespace {

std::string list_of_labels(const Targets& targets) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::string> labels;
  for (const Target* target : std::span(targets).first(std::min(targets.size(), kMostNamed)))
    labels.push_back(target->label());
  if (targets.size() > kMostNamed) labels.push_back(fmt::format("and {} more", targets.size() - kMostNamed));
  return join(labels, ", ");
}

}  // namespace

void Outcomes::expect(const Target& target) {
  entries_.push_back({&target});
  queue_.push_back(target.index);
}

void Outcomes::hold_back() {
  for (const Batch::Remark& remark : std::exchange(remarks_, {})) report(remark.finding);
  for (const std::size_t index : std::exchange(queue_, {})) entries_[index].is_queued = false;
}

void Outcomes::queue(const Targets& targets) {
  for (const Target* target : targets) {
    if (!std::exchange(entries_[target->index].is_queued, true)) queue_.push_back(target->index);
  }
  tell_what_is_known();
}

void Outcomes::give_up_queued() {
  while (!queue_.empty()) conclude(*entries_[queue_.front()].target, Outcome::Action::failed);
}

void Outcomes::withdraw(const Target& target) {
  Entry& entry = entries_[target.index];
  if (entry.action) return;
  entry.is_withdrawn = true;
  for (const Finding& finding : std::exchange(entry.findings, {})) report(finding);
  conclude(target, Outcome::Action::unchanged);
}

void Outcomes::add(const Target& target, std::vector<Finding> findings) {
  std::vector<Finding>& known = entries_[target.index].findings;
  std::erase_if(findings, [&](const Finding& one) {
    return is_ignored(one, target.object) || std::ranges::any_of(known, [&](const Finding& other) {
             return one.message == other.message && one.field == other.field;
           });
  });
  std::ranges::move(findings, std::back_inserter(known));
}

void Outcomes::add(const Target& target, Finding finding) {
  add(target, std::vector<Finding>{std::move(finding)});
}

void Outcomes::add_server_warning(const Target* target, const std::string& text) {
  // First, so that one object's annotation does not use up a warning that others get too.
  if (target != nullptr && ignored_.covers({.rule = id_of(Rule::server_warning)}, target->object)) return;
  if (!server_warnings_.insert(text).second) return;
  if (target == nullptr)
    return report({.severity = Severity::warning,
                   .message = shortened(text, 900),
                   .rule = id_of(Rule::server_warning)});
  const ServerWarning warning = ServerWarning::of(text, target->may_be_secret());
  const Finding finding =
      target->finding(Severity::warning, Rule::server_warning, warning.message, "", warning.field);
  const bool is_open =
      target->index < entries_.size() && entries_[target->index].target == target && !is_done(*target);
  is_open ? add(*target, finding) : report(finding);
}

void Outcomes::drop_foreseen_warnings(const Target& target) {
  if (target.index < entries_.size() && entries_[target.index].target == &target)
    std::erase_if(entries_[target.index].findings, rules::warnings::is_sent_by_server);
}

void Outcomes::conclude(const Target& target, Outcome::Action action, std::string object) {
  Entry& entry = entries_[target.index];
  if (entry.action) return;
  entry.action = action;
  entry.object = std::move(object);
  if (action == Outcome::Action::failed) {
    ++error_count_;
    const auto error = std::ranges::find(entry.findings, Severity::error, &Finding::severity);
    if (error != entry.findings.end())
      reasons_[target.index] = error->field + (error->field.empty() ? "" : ": ") + error->message;
  }
  ++done_;
  tell_what_is_known();
  report_progress({}, done_, entries_.size());
}

void Outcomes::fail(const Target& target, Finding error) {
  add(target, std::move(error));
  conclude(target, Outcome::Action::failed);
}

void Outcomes::fail(const Target& target, const Refusal& refusal) {
  if (refusal.kind != Refusal::Kind::abandoned) return fail(target, finding_for(target, refusal));
  if (refusal.may_have_landed) note_unanswered(target);
}

std::string Outcomes::reason_of(const Target& target) const {
  const auto found = reasons_.find(target.index);
  return found == reasons_.end() ? "" : found->second;
}

Targets Outcomes::open_targets() const {
  Targets open;
  for (const Entry& entry : entries_) {
    if (!entry.action) open.push_back(entry.target);
  }
  return open;
}

void Outcomes::tell_what_is_known() {
  while (true) {
    for (; !remarks_.empty() && remarks_.front().objects_before <= told_; remarks_ = remarks_.subspan(1))
      report(remarks_.front().finding);
    if (queue_.empty() || !entries_[queue_.front()].action) return;
    Entry& entry = entries_[queue_.front()];
    queue_.pop_front();
    if (!entry.is_withdrawn) tell(entry);
  }
}

void Outcomes::tell(Entry& entry) {
  const Target& target = *entry.target;
  entry.position = told_++;
  const std::vector<Finding> findings = std::exchange(entry.findings, {});
  for (const Finding& finding : findings) report(finding);
  if (!observer_.on_outcome) return;
  const Object* object = target.object;
  Outcome outcome{
      .action = entry.action.value_or(Outcome::Action::failed),
      .location = object != nullptr ? object->location() : Location(),
      .api_version = object != nullptr ? std::string(object->api_version) : target.resource->api_version(),
      .kind = object != nullptr ? std::string(object->shown(object->kind)) : target.resource->kind,
      .namespace_name = std::string(target.shown(target.namespace_name)),
      .name = std::string(target.shown(target.name)),
      .object = std::exchange(entry.object, {})};
  if (outcome.action == Outcome::Action::failed) {
    const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
    outcome.error = error != findings.end()
                        ? *error
                        : target.finding(Severity::error, Rule::unfinished,
                                         entry.is_unanswered ? "the run ended before the server answered"
                                                             : "the run ended before its turn");
  }
  observer_.on_outcome(outcome);
}

bool Outcomes::is_ignored(const Finding& finding, const Object* object) const {
  return finding.severity != Severity::error && ignored_.covers(finding, object);
}

void Outcomes::report(const Finding& finding) {
  if (is_ignored(finding)) return;
  if (finding.severity == Severity::error) ++error_count_;
  has_warnings_ = has_warnings_ || finding.severity == Severity::warning;
  if (observer_.on_finding) observer_.on_finding(finding);
}

void Outcomes::report_progress(std::vector<std::string> awaited, std::size_t done, std::size_t total) const {
  if (observer_.on_progress) observer_.on_progress({done, total, std::move(awaited)});
}

bool Outcomes::has_found_fault() const {
  const auto is_fault = [&](const Finding& finding) {
    return finding.severity == Severity::error ||
           (warnings_as_errors_ && finding.severity == Severity::warning && !is_ignored(finding));
  };
  return !has_succeeded() || std::ranges::any_of(remarks_, is_fault, &Batch::Remark::finding) ||
         std::ranges::any_of(
             entries_, [&](const Entry& entry) { return std::ranges::any_of(entry.findings, is_fault); });
}

void Outcomes::close(const std::optional<Error>& cause, bool was_cut_short, std::string_view participle) {
  Targets left;
  Targets doubtful;
  for (Entry& entry : entries_) {
    if (!std::exchange(entry.is_queued, true)) queue_.push_back(entry.target->index);
    if (entry.action) continue;
    (entry.is_unanswered ? doubtful : left).push_back(entry.target);
    entry.action = Outcome::Action::failed;
    ++error_count_;
  }
  tell_what_is_known();
  if (!cause) return;
  report({.message = cause->message, .rule = id_of(Rule::unfinished)});
  // A run that was refused as a whole has said so.
  const auto has_failed = [](const Entry& entry) {
    return entry.action == Outcome::Action::failed || entry.is_withdrawn;
  };
  if (!was_cut_short && std::ranges::all_of(entries_, has_failed)) return;
  if (!left.empty()) {
    report({.message = fmt::format("{} of {} not {}: {}", left.size(), counted(entries_.size(), "object"),
                                   participle, list_of_labels(left)),
            .hint = was_cut_short ? "running again finishes the job" : "",
            .rule = id_of(Rule::unfinished)});
  }
  if (!doubtful.empty()) {
    report({.message = fmt::format("{} may or may not have been {}: {}", counted(doubtful.size(), "object"),
                                   participle, list_of_labels(doubtful)),
            .rule = id_of(Rule::unfinished)});
  }
}

}  // namespace kfast
