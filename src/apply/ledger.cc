#include "apply/ledger.h"

#include <algorithm>

#include "apply/advice.h"
#include "base/text.h"
#include "manifest/secrets.h"

namespace kfast {
namespace {

std::string list_of_labels(const std::vector<const Item*>& items) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::string> labels;
  for (const Item* item : std::span(items).first(std::min(items.size(), kMostNamed)))
    labels.push_back(item->label());
  if (items.size() > kMostNamed) labels.push_back(fmt::format("and {} more", items.size() - kMostNamed));
  return join(labels, ", ");
}

}  // namespace

void Ledger::add_remarks(std::span<const Batch::Remark> remarks) { remarks_ = remarks; }

Item& Ledger::add_item() { return items_.emplace_back(Item{.index = items_.size()}); }

std::vector<Item*> Ledger::open_items() {
  std::vector<Item*> open;
  for (Item& item : items_) {
    if (!item.is_done()) open.push_back(&item);
  }
  return open;
}

Finding Ledger::finding(const Item& item, Severity severity, std::string_view message,
                        std::string_view field) {
  if (item.object == nullptr) {
    return {.severity = severity,
            .kind = item.resource->kind,
            .name = item.name,
            .message = shortened(message, 900)};
  }
  // The server may quote values of the live Secret, which the manifest cannot tell us.
  const std::string text =
      is_secret(item.object->root) ? without_quoted_values(message, 0) : std::string(message);
  const std::uint32_t offset = item.object->offset_of(field);
  return field.empty() ? item.object->finding(severity, "", text, offset)
                       : item.object->quoting_finding(severity, "", text, offset);
}

Finding Ledger::error(const Item& item, std::string_view message, std::string_view hint) {
  Finding made = finding(item, Severity::error, message);
  made.hint = hint;
  return made;
}

Finding Ledger::finding(const Item& item, const Refusal& refusal) {
  const std::string doubt = refusal.may_have_landed ? "; the write may have gone through all the same" : "";
  Finding made = finding(item, Severity::error, refusal.message + doubt, refusal.field());
  made.hint = advice_for(refusal);
  return made;
}

void Ledger::add_server_warnings(Item& item, const std::vector<std::string>& warnings) {
  for (const std::string& text : warnings) {
    if (server_warnings_.insert(text).second)
      item.findings.push_back(finding(item, Severity::warning, text, field_named_in(text)));
  }
}

void Ledger::add_server_warning(const std::string& text) {
  if (server_warnings_.insert(text).second)
    report({.severity = Severity::warning, .message = shortened(text, 900)});
}

void Ledger::conclude(Item& item, Outcome::Action action) {
  item.state = Item::State::done;
  item.action = action;
  item.step = {};
  ++done_;
  tell_what_is_known();
  report_progress({}, done_, items_.size());
}

void Ledger::fail(Item& item, Finding error) {
  item.findings.push_back(std::move(error));
  conclude(item, Outcome::Action::failed);
}

void Ledger::fail(Item& item, const Refusal& refusal) {
  if (refusal.is_abandoned) return abandon(item, refusal.may_have_landed);
  fail(item, finding(item, refusal));
}

void Ledger::abandon(Item& item, bool may_have_landed) {
  if (may_have_landed) unanswered_.insert(&item);
}

void Ledger::tell_what_is_known() {
  while (true) {
    for (; !remarks_.empty() && remarks_.front().objects_before <= told_; remarks_ = remarks_.subspan(1))
      report(remarks_.front().finding);
    if (told_ == items_.size() || !items_[told_].is_done()) return;
    tell(items_[told_++]);
  }
}

void Ledger::tell(Item& item) {
  const std::vector<Finding> findings = std::exchange(item.findings, {});
  for (const Finding& finding : findings) report(finding);
  if (!observer_.on_outcome) return;
  Outcome outcome{.action = item.action, .namespace_name = item.namespace_name, .name = item.name};
  if (item.object != nullptr) outcome.location = item.object->location();
  outcome.api_version =
      item.object != nullptr ? std::string(item.object->api_version) : item.resource->api_version();
  outcome.kind = item.object != nullptr ? item.object->kind : item.resource->kind;
  const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
  if (item.action == Outcome::Action::failed) {
    outcome.error = error != findings.end()
                        ? *error
                        : finding(item, Severity::error,
                                  unanswered_.contains(&item) ? "the run ended before the server answered"
                                                              : "the run ended before its turn");
  }
  if (!keeps_objects) outcome.object = std::exchange(item.after, {});
  observer_.on_outcome(outcome);
}

void Ledger::report(const Finding& finding) {
  has_errors_ = has_errors_ || finding.severity == Severity::error;
  has_warnings_ = has_warnings_ || finding.severity == Severity::warning;
  if (observer_.on_finding) observer_.on_finding(finding);
}

void Ledger::report_progress(std::vector<std::string> awaited, std::size_t done, std::size_t total) const {
  if (observer_.on_progress) observer_.on_progress({done, total, std::move(awaited)});
}

bool Ledger::has_found_fault() const {
  const auto is_fault = [&](const Finding& finding) {
    return finding.severity == Severity::error ||
           (warnings_as_errors_ && finding.severity == Severity::warning);
  };
  return !has_succeeded() || std::ranges::any_of(remarks_, is_fault, &Batch::Remark::finding) ||
         std::ranges::any_of(items_,
                             [&](const Item& item) { return std::ranges::any_of(item.findings, is_fault); });
}

void Ledger::close(const std::optional<Error>& cause, bool was_cut_short, std::string_view deed) {
  std::vector<const Item*> left;
  std::vector<const Item*> doubtful;
  for (Item* item : open_items()) {
    (unanswered_.contains(item) ? doubtful : left).push_back(item);
    item->state = Item::State::done;
  }
  tell_what_is_known();
  if (!cause) return;
  report({.message = cause->message});
  // A run that was refused as a whole has said so.
  if (!was_cut_short && std::ranges::all_of(items_, &Item::has_failed)) return;
  if (!left.empty()) {
    report({.message = fmt::format("{} of {} not {}: {}", left.size(), counted(items_.size(), "object"), deed,
                                   list_of_labels(left)),
            .hint = was_cut_short ? "running again finishes the job" : ""});
  }
  if (!doubtful.empty()) {
    report({.message = fmt::format("{} may or may not have been {}: {}", counted(doubtful.size(), "object"),
                                   deed, list_of_labels(doubtful))});
  }
}

}  // namespace kfast
