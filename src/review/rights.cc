#include <fmt/core.h>

#include <set>

#include "plan/rbac.h"
#include "review/effects.h"
#include "review/listed.h"

namespace kfast::review {
namespace {

// A role may multiply its lists out to millions of rights. Past this many, the rest counts as new.
constexpr std::size_t kMostRightsCompared = 200'000;

class NewRights {
 public:
  explicit NewRights(Value old_rules) : old_rules_(old_rules) {}

  void add_those_of(Value rule) {
    if (std::ranges::count(old_rules_.items(), rule) > 0) return;
    for (const Value url : rule["nonResourceURLs"].items())
      add(rule, {.resource = url.text(), .is_url = true});
    for (const Value group : rule["apiGroups"].items()) {
      for (const Value resource : rule["resources"].items()) {
        if (rule["resourceNames"].size() == 0) add(rule, {{}, group.text(), resource.text()});
        for (const Value name : rule["resourceNames"].items())
          add(rule, {{}, group.text(), resource.text(), name.text()});
        if (compared_ > kMostRightsCompared && !found.empty()) return;
      }
    }
  }

  std::vector<std::string> found;

 private:
  void add(Value rule, Right right) {
    std::vector<std::string_view> verbs;
    for (const Value verb : rule["verbs"].items()) {
      right.verb = verb.text();
      if (++compared_ > kMostRightsCompared || !grants(old_rules_, right)) verbs.push_back(right.verb);
    }
    if (verbs.empty()) return;
    found.push_back(fmt::format("{} on {}{}{}{}{}", join(verbs, "/"), right.resource,
                                right.group.empty() ? "" : ".", right.group,
                                right.name.empty() ? "" : " named ", right.name));
  }

  Value old_rules_;
  std::size_t compared_ = 0;
};

std::string rights_of_role(Value before, Value after) {
  const Value selectors = before["aggregationRule"]["clusterRoleSelectors"];
  for (const Value selector : after["aggregationRule"]["clusterRoleSelectors"].items()) {
    if (std::ranges::count(selectors.items(), selector) == 0) return "it gathers the rules of more roles";
  }
  NewRights rights(before["rules"]);
  for (const Value rule : after["rules"].items()) rights.add_those_of(rule);
  if (!rights.found.empty()) return "it now allows " + listed(std::move(rights.found));
  for (const auto& [key, label] : after["metadata"]["labels"].members()) {
    if (contains(key.text(), "/aggregate-to-") && label.text() == "true" &&
        before["metadata"]["labels"][key.text()] != label)
      return fmt::format("the label {} adds its rules to another role", key.text());
  }
  return "";
}

std::string rights_of_binding(Value before, Value after) {
  const Value role = after["roleRef"];
  const auto name_of = [](Value subject) {
    const std::string_view place = subject["namespace"].text();
    return fmt::format("{} {}{}{}", subject["kind"].text(), place, place.empty() ? "" : "/",
                       subject["name"].text());
  };
  std::set<std::string> bound;
  if (before["roleRef"] == role) {
    for (const Value subject : before["subjects"].items()) bound.insert(name_of(subject));
  }
  std::vector<std::string> added;
  for (const Value subject : after["subjects"].items()) {
    if (bound.insert(name_of(subject)).second) added.push_back(name_of(subject));
  }
  if (added.empty()) return "";
  return fmt::format("it gives the {} {} to {}", role["kind"].text(), role["name"].text(),
                     listed(std::move(added)));
}

}  // namespace

std::string gained_rights(const Transition& transition) {
  if (transition.resource.group != kRbacGroup) return "";
  return transition.resource.kind.ends_with("Binding")
             ? rights_of_binding(transition.before, transition.after)
             : rights_of_role(transition.before, transition.after);
}

}  // namespace kfast::review
