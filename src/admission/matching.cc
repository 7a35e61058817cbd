#include "admission/matching.h"

#include <algorithm>

#include "base/text.h"
#include "validate/metadata.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

bool lists_or_wildcard(Value list, std::string_view wanted) {
  return std::ranges::any_of(
      list.items(), [&](Value item) { return is_same_name(item.text(), wanted) || item.text() == "*"; });
}

Value unless_it_selects_all(Value selector) {
  return selector["matchLabels"].size() + selector["matchExpressions"].size() == 0 ? Value() : selector;
}

// Of a Namespace that is not known, only the label with its name is certain.
Match match_unknown_namespace(Value selector, std::string_view name) {
  Arena arena(512);
  std::vector<Value> on_name;
  for (const Value requirement : selector["matchExpressions"].items()) {
    if (requirement["key"].text() == kNamespaceNameLabel) on_name.push_back(requirement);
  }
  const Value wanted = selector["matchLabels"][kNamespaceNameLabel];
  const Value labels = with(arena, Value::empty_map(), kNamespaceNameLabel, Value::of_string(name));
  const Value certain = with(arena, Value::empty_map(), "matchExpressions", Value::of_list(arena, on_name));
  if ((wanted.exists() && wanted.text() != name) || !rules::selects(certain, labels)) return Match::no();
  const std::size_t settled = on_name.size() + (wanted.exists() ? 1 : 0);
  if (settled == selector["matchLabels"].size() + selector["matchExpressions"].size()) return {};
  return {.doubt = "the labels of the Namespace are not known"};
}

Match match_namespace(Value selector, PolicyInputs& inputs) {
  if (!selector.exists()) return {};
  const Request& request = inputs.request();
  if (request.resource.is("", "Namespace"))
    return {rules::selects(selector, inputs.written()["metadata"]["labels"])};
  if (request.namespace_name.empty()) return {};
  const std::optional<Value> labels = inputs.namespace_labels();
  return labels ? Match{rules::selects(selector, *labels)}
                : match_unknown_namespace(selector, request.namespace_name);
}

// Whether the server also serves the request's resource in `version`, of the same group.
Match match_other_version(std::string_view version, const Request& request) {
  if (request.schema.is_custom) return {true, "it names another version of the kind", version};
  // Built-in alpha and beta versions are off unless a flag turns them on.
  return {version == "v1" || (version == "v2" && request.resource.group == "autoscaling"), {}, version};
}

// The one resource that two groups serve.
bool names_events_of_other_group(Value groups, const Resource& resource) {
  if (resource.plural != "events" || !is_one_of(resource.group, {"", "events.k8s.io"})) return false;
  return lists_or_wildcard(groups, resource.group.empty() ? "events.k8s.io" : "");
}

bool is_policy_or_binding(const Resource& resource) {
  return resource.group == "admissionregistration.k8s.io" && contains(resource.kind, "AdmissionPolicy");
}

}  // namespace

RequestFilter::RequestFilter(Value filter, Value rules)
    : included_(read_rules(rules)),
      excluded_(read_rules(filter["excludeResourceRules"])),
      namespace_selector_(unless_it_selects_all(filter["namespaceSelector"])),
      object_selector_(unless_it_selects_all(filter["objectSelector"])),
      is_exact_(filter["matchPolicy"].text() == "Exact") {}

std::vector<RequestFilter::ResourceRule> RequestFilter::read_rules(Value rules) {
  std::vector<ResourceRule> all;
  for (const Value rule : rules.items()) {
    all.push_back({.groups = rule["apiGroups"],
                   .versions = rule["apiVersions"],
                   .names = rule["resourceNames"],
                   .scope = rule["scope"].text(),
                   .has_create = lists_or_wildcard(rule["operations"], "CREATE"),
                   .has_update = lists_or_wildcard(rule["operations"], "UPDATE")});
    for (const Value resource : rule["resources"].items()) {
      const auto [plural, subresource] = cut(resource.text(), '/');
      if (subresource.empty() || subresource == "*") all.back().resources.push_back(plural);
    }
  }
  return all;
}

std::vector<std::string_view> RequestFilter::resources() const {
  std::vector<std::string_view> all;
  for (const ResourceRule& rule : included_)
    all.insert(all.end(), rule.resources.begin(), rule.resources.end());
  return all;
}

bool RequestFilter::covers_apart_from_version(const ResourceRule& rule, const PolicyInputs& inputs) {
  const Request& request = inputs.request();
  const auto is_resource = [&](std::string_view plural) {
    return is_same_name(plural, request.resource.plural) || plural == "*";
  };
  if (!(request.old.exists() ? rule.has_update : rule.has_create) ||
      std::ranges::none_of(rule.resources, is_resource))
    return false;
  if (rule.scope == (request.resource.is_namespaced ? "Cluster" : "Namespaced")) return false;
  return rule.names.size() == 0 ||
         std::ranges::count(rule.names.items(), inputs.written()["metadata"]["name"]) > 0;
}

Match RequestFilter::match_rules(const std::vector<ResourceRule>& rules, const PolicyInputs& inputs) const {
  const Resource& resource = inputs.request().resource;
  Match equivalent = Match::no();
  for (const ResourceRule& rule : rules) {
    if (!covers_apart_from_version(rule, inputs)) continue;
    const bool has_group = lists_or_wildcard(rule.groups, resource.group);
    if (has_group && lists_or_wildcard(rule.versions, resource.version)) return {};
    if (is_exact_ || equivalent.is_possible) continue;
    if (has_group) {
      for (const Value version : rule.versions.items()) {
        if (!equivalent.is_possible) equivalent = match_other_version(version.text(), inputs.request());
      }
    } else if (names_events_of_other_group(rule.groups, resource) && lists_or_wildcard(rule.versions, "v1")) {
      equivalent = {.version = "v1"};
    }
  }
  return equivalent;
}

Match RequestFilter::match(PolicyInputs& inputs) const {
  Match result = included_.empty() ? Match() : match_rules(included_, inputs);
  if (!result.is_possible) return result;
  if (const Match excluded = match_rules(excluded_, inputs); excluded.is_possible) {
    if (excluded.doubt.empty()) return Match::no();
    result = result.and_also(excluded);
  }
  const auto selects = [&](Value object) {
    return object.exists() && rules::selects(object_selector_, object["metadata"]["labels"]);
  };
  if (object_selector_.exists() && !selects(inputs.written()) && !selects(inputs.request().old))
    return Match::no();
  return result.and_also(match_namespace(namespace_selector_, inputs));
}

bool is_exempt_from_policies(const Resource& resource) {
  return is_policy_or_binding(resource) ||
         (resource.kind.ends_with("Review") &&
          is_one_of(resource.group, {"authentication.k8s.io", "authorization.k8s.io"}));
}

bool is_exempt_from_webhooks(const Resource& resource) {
  return resource.group == "admissionregistration.k8s.io";
}

}  // namespace kfast::admission
