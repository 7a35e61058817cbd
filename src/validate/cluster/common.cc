#include "validate/cluster/common.h"

#include "base/text.h"
#include "validate/addresses.h"
#include "validate/comparisons.h"

namespace kfast::rules::cluster {

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

Value item_named(Value list, std::string_view name) {
  for (const Value item : list.items()) {
    if (item["name"].text() == name) return item;
  }
  return {};
}

void require_list_or_wildcard(const Field& list) {
  if (require(list) && list.size() > 1 && lists(list.value(), "*"))
    list.reject(Rule::forbidden_field, "may have nothing else beside '*'");
}

void check_service_reference(const Field& service) {
  require(service["name"]);
  require(service["namespace"]);
  check_port_number(service["port"]);
}

}  // namespace kfast::rules::cluster
