#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/node_selector.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"

namespace kfast::rules::pod {
namespace {

// Longer lists of label keys are not compared with anything: that would take quadratic time.
constexpr std::size_t kMostComparedKeys = 64;

void check_weight(const Field& preference) {
  if (require(preference["weight"])) check_range(preference["weight"], 1, 100);
}

void check_label_keys(const Field& keys, const Field& selector) {
  if (!keys.is_empty() && !selector.is_set()) keys.reject("needs a labelSelector beside it");
  for (const Field key : keys.items()) require_text(key, kQualifiedName);
}

std::ptrdiff_t times_selected(Value selector, std::string_view key) {
  const auto tests_key = [&](Value expression) { return expression["key"].text() == key; };
  return std::ranges::count_if(selector["matchExpressions"].items(), tests_key) +
         (selector["matchLabels"][key].exists() ? 1 : 0);
}

// With `is_merged` a new Pod's own label joins the selector, and only then a second test of a key is wrong.
void check_keys_not_selected(const Field& keys, Value selector, const Pod& pod, bool is_merged) {
  if (keys.size() > kMostComparedKeys) return;
  for (const Field key : keys.items()) {
    std::ptrdiff_t times = times_selected(selector, key.text());
    if (is_merged && pod.is_new_pod() && pod.metadata["labels"].value()[key.text()].exists()) {
      times += std::ranges::count(keys.value().items(), key.text(), &Value::text);
    }
    if (times > (is_merged ? 1 : 0)) key.reject(Rule::duplicate_item, "is also tested by labelSelector");
  }
}

void check_pod_term(const Field& term, const Pod& pod) {
  const Field selector = term["labelSelector"];
  check_label_selector(selector);
  check_label_selector(term["namespaceSelector"]);
  for (const Field name : term["namespaces"].items()) require_text(name, kDnsLabel);
  require_text(term["topologyKey"], kQualifiedName);

  const Field matching = term["matchLabelKeys"];
  const Field mismatching = term["mismatchLabelKeys"];
  if (!pod.keeps(matching.is_set() ? matching : mismatching, "MatchLabelKeysInPodAffinity")) return;
  check_label_keys(matching, selector);
  check_label_keys(mismatching, selector);
  check_keys_not_selected(matching, selector.value(), pod, true);
  if (matching.size() > kMostComparedKeys) return;
  for (const Field key : mismatching.items()) {
    if (lists(matching.value(), key.text())) key.reject(Rule::duplicate_item, "is also in matchLabelKeys");
  }
}

// As the server would write it: no plus sign, no leading zero, and no "-0".
bool is_plain_integer(std::string_view text) {
  const std::optional<std::int64_t> number = parse_integer(text);
  return number && std::to_string(*number) == text;
}

void check_toleration_value(const Field& toleration, bool may_compare_numbers) {
  const Field test = toleration["operator"];
  const Field value = toleration["value"];
  if (test.text() == "Exists") {
    if (!value.is_empty()) value.reject(Rule::forbidden_field, "must be empty with the operator Exists");
    return;
  }
  if (!(may_compare_numbers ? check_one_of(test, {"Equal", "Exists", "Gt", "Lt"})
                            : check_one_of(test, {"Equal", "Exists"}))) {
    return;
  }
  if (toleration["key"].is_empty()) test.reject("must be Exists when there is no key");
  if (test.text_or("Equal") == "Equal") {
    check_text(value, kLabelValue);
  } else {
    require_text(value, {is_plain_integer, "a 64-bit integer without '+' or leading zeros"});
  }
}

std::optional<Identity> spread_identity(Value constraint) {
  return Identity{{constraint["topologyKey"].text(), constraint["whenUnsatisfiable"].text()}};
}

}  // namespace

void check_affinity(const Field& affinity, const Pod& pod) {
  constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";
  check_node_selector(affinity["nodeAffinity"][kRequired], pod.owner);
  for (const Field preference : affinity["nodeAffinity"][kPreferred].items()) {
    check_weight(preference);
    check_node_selector_term(preference["preference"], false);
  }
  for (const Field& terms : {affinity["podAffinity"], affinity["podAntiAffinity"]}) {
    for (const Field term : terms[kRequired].items()) check_pod_term(term, pod);
    for (const Field preference : terms[kPreferred].items()) {
      check_weight(preference);
      check_pod_term(preference["podAffinityTerm"], pod);
    }
  }
}

Identity toleration_identity(Value toleration) {
  return {{toleration["key"].text(), toleration["operator"].text(), toleration["value"].text(),
           toleration["effect"].text()}};
}

void check_tolerations(const Field& tolerations, bool may_compare_numbers) {
  for (const Field toleration : tolerations.items()) {
    const Field effect = toleration["effect"];
    check_text(toleration["key"], kQualifiedName);
    check_one_of(effect, {"NoSchedule", "PreferNoSchedule", "NoExecute"});
    if (effect.text() != "NoExecute") forbid(toleration["tolerationSeconds"], "unless effect is NoExecute");
    check_toleration_value(toleration, may_compare_numbers);
  }
}

void check_spread(const Field& constraints, const Pod& pod) {
  for (const Field constraint : constraints.items()) {
    const Field action = constraint["whenUnsatisfiable"];
    const Field selector = constraint["labelSelector"];
    if (require(constraint["maxSkew"])) check_at_least(constraint["maxSkew"], 1);
    require(constraint["topologyKey"]);
    if (require(action)) check_one_of(action, {"DoNotSchedule", "ScheduleAnyway"});
    check_at_least(constraint["minDomains"], 1);
    if (action.text() == "ScheduleAnyway") forbid(constraint["minDomains"], "with ScheduleAnyway");
    check_one_of_if_set(constraint["nodeAffinityPolicy"], {"Honor", "Ignore"});
    check_one_of_if_set(constraint["nodeTaintsPolicy"], {"Honor", "Ignore"});
    check_label_selector(selector);
    if (!pod.keeps(constraint["matchLabelKeys"], "MatchLabelKeysInPodTopologySpread")) continue;
    check_label_keys(constraint["matchLabelKeys"], selector);
    check_keys_not_selected(constraint["matchLabelKeys"], selector.value(), pod,
                            pod.has("MatchLabelKeysInPodTopologySpreadSelectorMerge"));
  }
  check_unique(constraints, "topologyKey and whenUnsatisfiable", spread_identity);
}

}  // namespace kfast::rules::pod
