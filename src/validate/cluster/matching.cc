#include "validate/cluster/matching.h"

#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"

namespace kfast::rules::cluster {
namespace {

// Whether `wide`, such as `pods/*` or `*/scale`, takes in the subresource `narrow`.
bool covers_subresource(std::string_view wide, std::string_view narrow) {
  const auto [wide_resource, wide_part] = cut(wide, '/');
  const auto [resource, part] = cut(narrow, '/');
  return contains(wide, "/") && contains(narrow, "/") &&
         ((wide_part == "*" && wide_resource == resource) || (wide_resource == "*" && wide_part == part));
}

// The server sees an overlap only if the wildcard comes first, and so does this.
void check_matched_resources(const Field& resources) {
  constexpr std::size_t kMostCompared = 256;
  require(resources);
  if (resources.size() > 1 && lists(resources.value(), "*/*"))
    return resources.reject(Rule::forbidden_field, "may have nothing else beside '*/*'");
  std::string_view last_whole;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    const Field resource = resources.at(i);
    if (require(resource) && !contains(resource.text(), "/")) last_whole = resource.text();
    for (const Value earlier : resources.value().items().first(std::min(i, kMostCompared))) {
      if (covers_subresource(earlier.text(), resource.text())) {
        resource.reject("is covered by {} already", shortened(earlier.text(), 80));
        break;
      }
    }
  }
  if (lists(resources.value(), "*") && last_whole != "*")
    resources.reject(Rule::forbidden_field, "may have only subresources beside '*'");
}

}  // namespace

void check_request_rules(const Field& rules) {
  for (const Field rule : rules.items()) {
    for (const std::string_view key : {"operations", "apiGroups", "apiVersions"})
      require_list_or_wildcard(rule[key]);
    for (const Field operation : rule["operations"].items()) {
      check_one_of(operation, operation.text(), {"CREATE", "UPDATE", "DELETE", "CONNECT", "*"});
    }
    for (const Field version : rule["apiVersions"].items()) require(version);
    check_matched_resources(rule["resources"]);
    check_one_of_if_set(rule["scope"], {"Cluster", "Namespaced", "*"});
    check_unique(rule["resourceNames"]);
    for (const Field name : rule["resourceNames"].items()) check_text(name, kPathSegment);
  }
}

void check_request_filters(const Field& holder) {
  check_one_of_if_set(holder["matchPolicy"], {"Exact", "Equivalent"});
  check_label_selector(holder["namespaceSelector"]);
  check_label_selector(holder["objectSelector"]);
}

}  // namespace kfast::rules::cluster
