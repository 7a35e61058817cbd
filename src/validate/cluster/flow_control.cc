#include <cmath>

#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/kinds.h"

namespace kfast::rules::cluster {
namespace {

bool is_matched_url(std::string_view text) {
  if (text == "*") return true;
  if (text.ends_with("/*")) text.remove_suffix(1);
  return text.starts_with('/') && !contains(text, "//") && text.find_first_of("* ") == std::string_view::npos;
}

constexpr TextRule kMatchedUrl{
    is_matched_url, "'*', or a path from '/' with no space, no '//' and no '*' but as its last segment"};

void check_flow_subject(const Field& subject) {
  constexpr std::pair<std::string_view, std::string_view> kKeys[] = {
      {"User", "user"}, {"Group", "group"}, {"ServiceAccount", "serviceAccount"}};
  if (!require(subject["kind"]) || !check_one_of(subject["kind"], {"User", "Group", "ServiceAccount"}))
    return;
  for (const auto& [kind, key] : kKeys) {
    if (kind == subject["kind"].text()) {
      require(subject[key]["name"]);
    } else if (subject[key].is_set()) {
      subject[key].reject(Rule::forbidden_field, "is allowed only with the kind {}", kind);
    }
  }
  const Field account = subject["serviceAccount"];
  if (!account.is_set()) return;
  if (account["name"].text() != "*") check_text(account["name"], kDnsSubdomain);
  require_text(account["namespace"], kDnsLabel);
}

void check_flow_verbs(const Field& verbs) {
  require_list_or_wildcard(verbs);
  for (const Field verb : verbs.items()) {
    check_one_of(
        verb, verb.text(),
        {"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy", "*"});
  }
}

void check_flow_rule(const Field& rule) {
  require(rule["subjects"]);
  for (const Field subject : rule["subjects"].items()) check_flow_subject(subject);
  if (rule["resourceRules"].is_empty() && rule["nonResourceRules"].is_empty()) {
    rule.reject("needs resourceRules or nonResourceRules");
  }
  for (const Field match : rule["resourceRules"].items()) {
    check_flow_verbs(match["verbs"]);
    require_list_or_wildcard(match["apiGroups"]);
    require_list_or_wildcard(match["resources"]);
    const Field namespaces = match["namespaces"];
    if (!namespaces.is_empty() || !match["clusterScope"].is_true()) require_list_or_wildcard(namespaces);
    for (const Field name : namespaces.items()) {
      if (name.text() != "*") require_text(name, kDnsLabel);
    }
  }
  for (const Field match : rule["nonResourceRules"].items()) {
    check_flow_verbs(match["verbs"]);
    require_list_or_wildcard(match["nonResourceURLs"]);
    for (const Field url : match["nonResourceURLs"].items()) require_text(url, kMatchedUrl);
  }
}

// Zero stands for the default in these fields.
std::int64_t number_or(const Field& field, std::int64_t fallback) {
  return field.integer() == 0 ? fallback : field.integer();
}

void check_queuing(const Field& queuing) {
  constexpr double kHashBits = 60;
  check_at_least(queuing["queueLengthLimit"], 0);
  if (!check_range(queuing["queues"], 0, 10'000'000) || !check_at_least(queuing["handSize"], 0)) return;
  const std::int64_t queues = number_or(queuing["queues"], 64);
  const std::int64_t hand = number_or(queuing["handSize"], 8);
  if (hand > queues) {
    queuing["handSize"].reject("{} is more than the {} queues", hand, queues);
  } else if (std::log2(static_cast<double>(queues)) * static_cast<double>(hand) > kHashBits) {
    queuing["handSize"].reject("drawing {} of {} queues takes more than {} bits of hash", hand, queues,
                               kHashBits);
  }
}

void check_limited_level(const Field& limited) {
  check_at_least(limited["borrowingLimitPercent"], 0);
  const Field response = limited["limitResponse"];
  if (!require(response["type"]) || !check_one_of(response["type"], {"Queue", "Reject"})) return;
  if (response["type"].text() == "Reject") {
    forbid(response["queuing"], "with the type Reject");
  } else if (require(response["queuing"])) {
    check_queuing(response["queuing"]);
  }
}

void reject_fixed(const Field& field, std::string_view name) {
  field.reject("cannot differ from the server's own in the object named {}", name);
}

}  // namespace

void check_flow_schema(const Subject& schema) {
  const Field spec = schema.object["spec"];
  const std::string_view name = schema.object["metadata"]["name"].text();
  const Field precedence = spec["matchingPrecedence"];
  const Field level = spec["priorityLevelConfiguration"]["name"];
  check_range(precedence, 0, 10000);
  require_text(level, kDnsSubdomain);
  if (is_one_of(name, {"exempt", "catch-all"})) {
    if (precedence.integer() != (name == "exempt" ? 1 : 10000)) reject_fixed(precedence, name);
    if (level.text() != name) reject_fixed(level, name);
  } else if (precedence.integer() == 1) {
    precedence.reject("1 is kept for the FlowSchema named exempt");
  }
  const Field method = spec["distinguisherMethod"];
  if (method.is_set() && require(method["type"])) check_one_of(method["type"], {"ByUser", "ByNamespace"});
  for (const Field rule : spec["rules"].items()) check_flow_rule(rule);
}

void check_priority_level(const Subject& level) {
  const Field spec = level.object["spec"];
  const std::string_view name = level.object["metadata"]["name"].text();
  if (!require(spec["type"]) || !check_one_of(spec["type"], {"Limited", "Exempt"})) return;
  const bool is_exempt = spec["type"].text() == "Exempt";
  if (is_exempt != (name == "exempt"))
    spec["type"].reject("must be Exempt in the level named exempt, and only there");
  forbid(spec[is_exempt ? "limited" : "exempt"], "with this type");
  const Field settings = spec[is_exempt ? "exempt" : "limited"];
  check_at_least(settings["nominalConcurrencyShares"], 0);
  check_range(settings["lendablePercent"], 0, 100);
  if (!is_exempt && require(settings)) check_limited_level(settings);
  if (name == "catch-all" &&
      (settings["nominalConcurrencyShares"].integer() != 5 || settings["lendablePercent"].integer() != 0 ||
       settings["limitResponse"]["type"].text() != "Reject")) {
    reject_fixed(settings, name);
  }
}

}  // namespace kfast::rules::cluster
