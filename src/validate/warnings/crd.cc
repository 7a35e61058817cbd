// Formats that the server does not know, and so does not enforce. It names each once.
#include <set>

#include "validate/custom/formats.h"
#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"

namespace kfast::rules::warnings {
namespace {

constexpr int kFirstWithNameFormats = 35;

bool is_known_format(std::string_view format, std::string_view type, const Subject& crd) {
  if (type == "string" || (type.empty() && sends(crd, Since::crd_formats_of_all_types))) {
    // A CRD may use what is new in one release only from the next.
    if (is_one_of(format, {"k8s-short-name", "k8s-long-name", "k8sshortname", "k8slongname"}))
      return crd.minor >= kFirstWithNameFormats;
    return custom::find_format(format) != nullptr;
  }
  if (!sends(crd, Since::crd_formats_of_all_types)) return true;
  return (type == "integer" && is_one_of(format, {"int32", "int64"})) ||
         (type == "number" && is_one_of(format, {"float", "double"}));
}

template <class Visit>
void for_each_unknown_format(const Field& schema, const Subject& crd, const Visit& visit) {
  for (const auto [keyword, field] : schema.entries()) {
    if (keyword == "format") {
      if (!field.is_empty() && !is_known_format(field.text(), schema["type"].text(), crd)) visit(field);
    } else if (keyword == "properties") {
      for (const auto [name, property] : field.entries()) for_each_unknown_format(property, crd, visit);
    } else if (keyword == "items" || keyword == "additionalProperties" || keyword == "not") {
      for_each_unknown_format(field, crd, visit);
    } else if (keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf") {
      for (const Field branch : field.items()) for_each_unknown_format(branch, crd, visit);
    }
  }
}

}  // namespace

void check_crd(const Subject& crd) {
  if (!sends(crd, Since::crd_formats)) return;
  std::set<std::string_view> seen;
  Problems old(crd.old);
  for (const Field version : old.root()["spec"]["versions"].items()) {
    for_each_unknown_format(version["schema"]["openAPIV3Schema"], crd,
                            [&](const Field& format) { seen.insert(format.text()); });
  }
  for (const Field version : crd.object["spec"]["versions"].items()) {
    for_each_unknown_format(version["schema"]["openAPIV3Schema"], crd, [&](const Field& format) {
      if (!seen.insert(format.text()).second) return;
      warn(format, Rule::ignored_field,
           fmt::format("the server knows no format {} for this type, and will not check it",
                       in_quotes(format.text())));
    });
  }
}

}  // namespace kfast::rules::warnings
