#include "validate/ignored_rules.h"

#include <algorithm>

#include "base/spelling.h"
#include "base/text.h"

namespace kfast {
namespace {

std::vector<std::string_view> annotated_ids(const Object& object) {
  const Value list = object.root["metadata"]["annotations"][kIgnoreRulesAnnotation];
  if (!list.exists()) return {};
  std::vector<std::string_view> ids = split(list.text(), ',');
  for (std::string_view& id : ids) id = trim(id);
  std::erase(ids, "");
  return ids;
}

std::string hint_for_rule_id(std::string_view id) {
  std::vector<std::string_view> ids;
  for (const RuleEntry& entry : all_rules()) ids.push_back(entry.id);
  const std::string nearest = did_you_mean(id, ids);
  return nearest.empty() ? "-o json shows the rule of each finding" : nearest;
}

}  // namespace

Result<IgnoredRules> IgnoredRules::parse(std::span<const std::string> ids) {
  IgnoredRules ignored;
  for (const std::string& written : ids) {
    const std::string_view id = trim(written);
    if (id.empty()) continue;
    if (!rule_with_id(id))
      return fail("--ignore-rule: there is no rule {}; {}", in_quotes(id), hint_for_rule_id(id));
    ignored.ids_.emplace_back(id);
  }
  return ignored;
}

bool IgnoredRules::covers(const Finding& finding, const Object* object) const {
  if (std::ranges::count(ids_, finding.rule) > 0) return true;
  // Whoever runs the check has prohibited the kind, and the manifest's author may not undo that.
  return object != nullptr && finding.rule != id_of(Rule::rejected_kind) &&
         std::ranges::count(annotated_ids(*object), finding.rule) > 0;
}

void IgnoredRules::drop_from(std::vector<Finding>& findings, const Object* object) const {
  std::erase_if(findings, [&](const Finding& finding) { return covers(finding, object); });
}

void check_ignore_annotation(const Object& object, std::vector<Finding>& findings) {
  const std::vector<std::string_view> ids = annotated_ids(object);
  const auto unknown =
      std::ranges::find_if_not(ids, [](std::string_view id) { return rule_with_id(id).has_value(); });
  if (unknown == ids.end()) return;
  findings.push_back(object.quoting_finding(Severity::note, Rule::not_checked,
                                            fmt::format("metadata.annotations[{}]", kIgnoreRulesAnnotation),
                                            fmt::format("there is no rule {}", in_quotes(*unknown))));
  findings.back().hint = hint_for_rule_id(*unknown);
}

}  // namespace kfast
