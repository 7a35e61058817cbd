#include <set>

#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/crd/schemas.h"

namespace kfast::rules::crd {
namespace {

constexpr std::string_view kListType = "x-kubernetes-list-type";
constexpr std::string_view kMapType = "x-kubernetes-map-type";

void check_set_items(const Field& items) {
  const std::string_view type = items["type"].text();
  const std::string_view keyword = type == "array" ? kListType : kMapType;
  const bool is_atomic = items[keyword].text() == "atomic" || (type == "array" && !items[keyword].is_set());
  if (is_one_of(type, {"array", "object"}) && !is_atomic)
    items[keyword].reject("must be atomic for the items of a set");
}

void check_list_keys(const Field& keys, const Field& items) {
  if (keys.is_empty()) return keys.reject(Rule::required_field, "is required for a list of type map");
  if (items["type"].text() != "object")
    return items["type"].reject("must be object for the items of a list of type map");
  check_unique(keys);
  std::set<std::string_view> required;
  for (const Value name : items["required"].value().items()) required.insert(name.text());
  for (const Field key : keys.items()) {
    const Field property = items["properties"][key.text()];
    if (!property.value().exists()) {
      key.reject("must name a property of the items");
    } else if (is_one_of(property["type"].text(), {"array", "object"})) {
      property["type"].reject("must be a scalar type, since the property is a key of the list");
    } else if (property["nullable"].is_true()) {
      property["nullable"].reject("cannot be true, since the property is a key of the list");
    } else if (!property["default"].is_set() && !required.contains(key.text())) {
      key.reject("must name a property that is required or has a default");
    }
  }
}

}  // namespace

void check_collection_keywords(const Field& schema) {
  const std::string_view type = schema["type"].text();
  const Field list_type = schema[kListType];
  const Field keys = schema["x-kubernetes-list-map-keys"];
  const Field items = schema["items"];
  if (type != "object") forbid(schema[kMapType], "unless the type is object");
  check_one_of_if_set(schema[kMapType], {"granular", "atomic"});
  if (!keys.is_empty() && list_type.text() != "map") forbid(keys, "unless x-kubernetes-list-type is map");
  if (type != "array") forbid(list_type, "unless the type is array");
  if (!check_one_of_if_set(list_type, {"atomic", "set", "map"}) || list_type.text_or("atomic") == "atomic")
    return;

  if (items["nullable"].is_true())
    items["nullable"].reject("cannot be true in a list of type {}", list_type.text());
  if (list_type.text() == "set") return check_set_items(items);
  check_list_keys(keys, items);
}

}  // namespace kfast::rules::crd
