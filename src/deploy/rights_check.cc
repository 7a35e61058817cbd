#include "deploy/rights_check.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// A rules review must name a namespace. None can have this name, so it gives the rights that hold in all.
constexpr std::string_view kNoNamespace = "-";
constexpr std::string_view kAuthorization = "authorization.k8s.io/v1";

bool is_role(const Target& target) {
  return target.is(kRbacGroup, "Role") || target.is(kRbacGroup, "ClusterRole");
}

std::string place_in_words(const Collection& collection) {
  return collection.namespace_name.empty() ? ""
                                           : fmt::format(" in the namespace {}", collection.namespace_name);
}

}  // namespace

// Absent if the server gives no answer.
Task<JsonDocument> RightsCheck::review(std::string_view api, std::string_view kind, Value spec) {
  Arena arena;
  Request request{
      "POST", fmt::format("{}/{}s", api_path(api), to_lower(kind)),
      to_json(MapBuilder().add("apiVersion", api).add("kind", kind).add("spec", spec).build(arena))};
  co_return parse_answer(co_await session_.client->send(std::move(request))).value_or(JsonDocument());
}

Task<> RightsCheck::review_rules(std::string_view namespace_name) {
  Arena arena;
  const Value spec = MapBuilder().add("namespace", namespace_name).build(arena);
  JsonDocument answer = co_await review(kAuthorization, "SelfSubjectRulesReview", spec);
  rules_[namespace_name] = std::move(answer);
}

Task<> RightsCheck::begin() {
  Task<> reviewing = review_rules(kNoNamespace);
  user_ = co_await review("authentication.k8s.io/v1", "SelfSubjectReview", Value());
  co_await std::move(reviewing);
}

void RightsCheck::need(std::string_view verb, const Collection& collection, std::string_view name,
                       const Target* target) {
  needs_.push_back({collection, verb, name, target});
}

bool RightsCheck::may_escalate_or_gain_rights() const {
  const Value everywhere = rules_.at(kNoNamespace)["status"]["resourceRules"];
  const auto binds_user = [&](const Target* target) {
    return target->resource->group == kRbacGroup && binds(target->manifest, user_["status"]["userInfo"]);
  };
  return (grants(everywhere, {"escalate", kRbacGroup, "*"}) &&
          grants(everywhere, {"bind", kRbacGroup, "*"})) ||
         std::ranges::any_of(session_.outcomes.open_targets(), binds_user);
}

void RightsCheck::drop_what_rules_allow(bool is_for_all_namespaces) {
  std::erase_if(needs_, [&](const Need& need) {
    const auto found = rules_.find(is_for_all_namespaces ? kNoNamespace : need.place());
    return found != rules_.end() && grants(found->second["status"]["resourceRules"], need.right());
  });
}

Task<std::vector<Finding>> RightsCheck::find_missing() {
  drop_what_rules_allow(true);
  std::set<std::string_view> places;
  for (const Need& need : needs_) places.insert(need.place());
  places.erase("");
  const std::vector<std::string_view> namespaces(places.begin(), places.end());
  const auto review_one = [&](std::size_t i) { return review_rules(namespaces[i]); };
  co_await for_each_index(namespaces.size(), session_.concurrency(), review_one);
  drop_what_rules_allow(false);
  co_await drop_what_is_not_denied();
  if (!needs_.empty()) co_await drop_what_input_grants();

  struct Lack {
    std::set<std::string_view> verbs;
    const Target* target = nullptr;
  };
  std::map<std::string, Lack> lacks;
  for (const Need& need : std::exchange(needs_, {})) {
    const Resource& resource = *need.collection.resource;
    Lack& lack = lacks[(resource.group.empty() ? resource.plural : resource.crd_name()) +
                       place_in_words(need.collection)];
    lack.verbs.insert(need.verb);
    if (lack.target == nullptr) lack.target = need.target;
  }
  std::vector<Finding> findings;
  for (const auto& [what, lack] : lacks) {
    const std::string message = fmt::format("it is forbidden for you to {} {}", join(lack.verbs, ", "), what);
    findings.push_back(lack.target != nullptr
                           ? lack.target->finding(Severity::error, Rule::missing_right, message)
                           : Finding{.message = message, .rule = id_of(Rule::missing_right)});
  }
  co_return findings;
}

// A rules review knows only RBAC, and the server may have other authorizers. One object stands for its like.
Task<> RightsCheck::drop_what_is_not_denied() {
  using Key = std::pair<Collection, std::string_view>;
  std::map<Key, const Need*> samples;
  for (const Need& need : needs_) samples.try_emplace({need.collection, need.verb}, &need);
  const std::vector<std::pair<Key, const Need*>> asked(samples.begin(), samples.end());
  std::set<Key> denied;
  const auto ask = [&](std::size_t i) -> Task<> {
    const Need& need = *asked[i].second;
    const Right right = need.right();
    Arena arena;
    MapBuilder attributes;
    attributes.add("verb", right.verb).add("group", right.group).add("resource", right.resource);
    attributes.add("name", right.name).add("namespace", need.place());
    const Value spec = MapBuilder().add("resourceAttributes", attributes.build(arena)).build(arena);
    const JsonDocument answer = co_await review(kAuthorization, "SelfSubjectAccessReview", spec);
    const Value status = answer["status"];
    if (status.exists() && !status["allowed"].is_true() && status["evaluationError"].text().empty())
      denied.insert(asked[i].first);
  };
  co_await for_each_index(asked.size(), session_.concurrency(), ask);
  std::erase_if(needs_, [&](const Need& need) { return !denied.contains({need.collection, need.verb}); });
}

// Absent if it cannot be read.
Task<JsonDocument> RightsCheck::read_role(const Target& binding) {
  const Value reference = binding.manifest["roleRef"];
  const Resource* resource = session_.known.resources.find_served(kRbacGroup, reference["kind"].text());
  if (resource == nullptr || !is_path_segment(reference["name"].text())) co_return JsonDocument();
  const Collection collection{resource, resource->is_namespaced ? binding.namespace_name : ""};
  Answer<JsonDocument> role = co_await session_.get(collection, reference["name"].text());
  co_return std::move(role).value_or(JsonDocument());
}

Task<> RightsCheck::drop_what_input_grants() {
  // What cannot be told may grant anything.
  const auto drop = [&](Value role, std::string_view namespace_name) {
    std::erase_if(needs_, [&](const Need& need) {
      const bool is_granted =
          is_one_of(namespace_name, {"", need.place()}) &&
          (!role.exists() || role["aggregationRule"].is_set() || grants(role["rules"], need.right()));
      if (is_granted) granted_by_input_.insert(need.collection);
      return is_granted;
    });
  };
  const Targets targets = session_.outcomes.open_targets();
  std::map<std::array<std::string_view, 3>, Value> roles;
  for (const Target* target : targets) {
    if (is_role(*target))
      roles[{target->resource->kind, target->namespace_name, target->name}] = target->manifest;
  }
  for (const Target* role : changed_roles_) drop(role->manifest, role->namespace_name);
  const Value user = user_["status"]["userInfo"];
  for (const Target* binding : targets) {
    if (binding->resource->group != kRbacGroup || is_role(*binding) || needs_.empty()) continue;
    if (user.exists() && !binds(binding->manifest, user)) continue;
    const std::string_view kind = binding->manifest["roleRef"]["kind"].text();
    const auto own = roles.find(
        {kind, kind == "Role" ? binding->namespace_name : "", binding->manifest["roleRef"]["name"].text()});
    JsonDocument live;
    if (own == roles.end()) live = co_await read_role(*binding);
    drop(own == roles.end() ? live.root() : own->second, binding->namespace_name);
  }
}

}  // namespace kfast
