#include "plan/rbac.h"

#include <fmt/core.h>

#include "base/text.h"
#include "validate/comparisons.h"

namespace kfast {
namespace {

bool allows_word(Value list, std::string_view word) {
  return rules::lists(list, "*") || rules::lists(list, word);
}

bool covers_url(Value urls, std::string_view url) {
  return std::ranges::any_of(urls.items(), [&](Value one) {
    const std::string_view text = one.text();
    return text == url || (text.ends_with('*') && url.starts_with(text.substr(0, text.size() - 1)));
  });
}

bool covers_right(Value rule, const Right& right) {
  if (!allows_word(rule["verbs"], right.verb)) return false;
  if (right.is_url) return covers_url(rule["nonResourceURLs"], right.resource);
  const std::string_view subresource = cut(right.resource, '/').second;
  return allows_word(rule["apiGroups"], right.group) &&
         (allows_word(rule["resources"], right.resource) ||
          (!subresource.empty() && rules::lists(rule["resources"], fmt::format("*/{}", subresource)))) &&
         (rule["resourceNames"].size() == 0 ||
          (!right.name.empty() && rules::lists(rule["resourceNames"], right.name)));
}

}  // namespace

bool grants(Value rules, const Right& right) {
  return std::ranges::any_of(rules.items(), [&](Value rule) { return covers_right(rule, right); });
}

bool binds(Value binding, Value user) {
  return std::ranges::any_of(binding["subjects"].items(), [&](Value subject) {
    const std::string_view kind = subject["kind"].text();
    const std::string_view name = subject["name"].text();
    if (kind == "Group") return rules::lists(user["groups"], name);
    if (kind == "User") return name == user["username"].text();
    const Value place =
        subject["namespace"].is_set() ? subject["namespace"] : binding["metadata"]["namespace"];
    return user["username"].text() == fmt::format("system:serviceaccount:{}:{}", place.text(), name);
  });
}

}  // namespace kfast
