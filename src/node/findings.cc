#include "node/findings.h"

#include <fmt/core.h>

#include <tuple>

#include "base/text.h"

namespace kfast::node {

std::string Place::where() const {
  Location location = object == nullptr ? on_host : object->source->locate(object->offset_of(field));
  location.column = 0;
  return to_string(location);
}

void Findings::add(Severity severity, const Place& place, std::string_view message, std::string_view hint) {
  add(severity, rule_, place, message, hint);
}

void Findings::add(Severity severity, Rule rule, const Place& place, std::string_view message,
                   std::string_view hint) {
  Finding finding = place.object == nullptr
                        ? Finding{severity, place.on_host, "", "", place.field, std::string(message)}
                        : place.object->quoting_finding(severity, rule, place.field, message);
  finding.hint = hint;
  finding.rule = id_of(rule);
  const std::string key = fmt::format("{} {} {}", to_string(finding.location), finding.field, message);
  Entry& entry = entries_[place.object].try_emplace(key, Entry{std::move(finding)}).first->second;
  if (group_ != nullptr && group_ != place.object) entry.groups.push_back(group_->name());
}

void Findings::not_checked(const Place& place, std::string_view what, std::string_view hint) {
  add(Severity::note, Rule::not_checked, place, fmt::format("not checked: {}", what), hint);
}

std::vector<Finding> Findings::about(const Object* object) const {
  std::vector<Finding> findings;
  const auto found = entries_.find(object);
  if (found == entries_.end()) return findings;
  for (const auto& [key, entry] : found->second) {
    findings.push_back(entry.finding);
    if (entry.groups.empty()) continue;
    findings.back().message +=
        fmt::format("; this concerns the group{} {}", entry.groups.size() == 1 ? "" : "s",
                    shortened(join(entry.groups, ", "), 200));
  }
  std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.location.file, a.location.line) < std::tie(b.location.file, b.location.line);
  });
  return findings;
}

}  // namespace kfast::node
