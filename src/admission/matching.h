#pragma once

#include <vector>

#include "admission/policy_inputs.h"

// Which requests a policy, a binding or a webhook applies to.
namespace kfast::admission {

/// Yes, no, or perhaps.
struct Match {
  bool is_possible = true;
  std::string_view doubt;  ///< Why it is not certain.
  /// The rule names this other version of the kind, to which the server converts the object.
  std::string_view version;

  static Match no() { return {.is_possible = false}; }
  /// Both hold. The version stays this one's.
  [[nodiscard]] Match and_also(const Match& other) const {
    return {is_possible && other.is_possible, doubt.empty() ? other.doubt : doubt, version};
  }
};

/// Rules about resources, and selectors for the namespace and the object.
class RequestFilter {
 public:
  /// From `matchConstraints` or `matchResources`.
  static RequestFilter of_policy(Value match) { return {match, match["resourceRules"]}; }
  static RequestFilter of_webhook(Value webhook) { return {webhook, webhook["rules"]}; }

  [[nodiscard]] Match match(PolicyInputs& inputs) const;
  /// The plurals that the rules name, and `*`. With no rules, a filter lets every resource pass.
  [[nodiscard]] std::vector<std::string_view> resources() const;

 private:
  struct ResourceRule {
    std::vector<std::string_view> resources;  // Without those that stand only for a subresource.
    Value groups;
    Value versions;
    Value names;
    std::string_view scope;
    bool has_create = false;
    bool has_update = false;
  };

  RequestFilter(Value filter, Value rules);
  static std::vector<ResourceRule> read_rules(Value rules);
  static bool covers_apart_from_version(const ResourceRule& rule, const PolicyInputs& inputs);
  [[nodiscard]] Match match_rules(const std::vector<ResourceRule>& rules, const PolicyInputs& inputs) const;

  std::vector<ResourceRule> included_;
  std::vector<ResourceRule> excluded_;
  Value namespace_selector_;  // Absent if it selects everything.
  Value object_selector_;
  bool is_exact_;
};

// So that a broken setting can always be repaired, the server keeps some kinds from admission.
bool is_exempt_from_policies(const Resource& resource);
bool is_exempt_from_webhooks(const Resource& resource);

}  // namespace kfast::admission
