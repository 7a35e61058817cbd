#include "base/text.h"
#include "cel/pattern.h"
#include "validate/comparisons.h"
#include "validate/crd/cel_budget.h"
#include "validate/crd/kinds.h"
#include "validate/crd/schemas.h"
#include "validate/custom/cel_schema.h"
#include "validate/features.h"

namespace kfast::rules::crd {
namespace {

void check_deprecation(const Field& version) {
  constexpr std::size_t kLongestWarning = 256;
  // What is not yet assigned in Unicode passes, since the server's tables may be newer than ours.
  static const cel::Pattern kUnprintable(R"([\p{Cc}\p{Cf}\p{Co}\p{Zl}\p{Zp}]|[^\P{Zs} ])");
  const Field warning = version["deprecationWarning"];
  if (!warning.is_set()) return;
  if (!version["deprecated"].is_true()) {
    forbid(warning, "unless deprecated is true");
  } else if (warning.is_empty() || warning.text().size() > kLongestWarning) {
    warning.reject("must have 1 to {} bytes", kLongestWarning);
  } else if (kUnprintable.is_found_in(warning.text())) {
    warning.reject("must be one line of printable characters");
  }
}

constexpr bool is_under_spec(std::string_view path) { return path.starts_with(".spec."); }
constexpr bool is_under_status(std::string_view path) { return path.starts_with(".status."); }

void check_scale_paths(const Field& scale) {
  if (!scale.is_set()) return;
  require_text(scale["specReplicasPath"], {is_under_spec, "a path that starts with .spec."});
  require_text(scale["statusReplicasPath"], {is_under_status, "a path that starts with .status."});
  check_text(scale["labelSelectorPath"],
             {[](std::string_view path) { return is_under_spec(path) || is_under_status(path); },
              "a path that starts with .spec. or .status."});
}

// Its type has no fields, which the API's schema cannot tell from having any.
void check_status_switch(const Field& status) {
  for (const auto [key, field] : status.entries()) {
    field.report(Severity::error, Rule::unknown_field, "unknown field", "write status: {}");
  }
}

void check_printer_column(const Field& column) {
  require(column["name"]);
  if (require(column["type"]))
    check_one_of(column["type"], {"string", "integer", "number", "boolean", "date"});
  check_one_of(column["format"],
               {"int32", "int64", "float", "double", "byte", "date", "date-time", "password"});
  require_text(column["jsonPath"], {[](std::string_view path) { return path.starts_with('.'); },
                                    "a path that starts with a dot"});
}

void check_selectable_path(const Field& path, Value schema) {
  const Result<std::vector<std::string>> keys = parse_field_path(path.text(), schema);
  if (!keys) return path.reject("{}", keys.error().message);
  if (contains(path.text(), "[")) return path.reject("must have no brackets");
  if (!keys->empty() && keys->front() == "metadata") return path.reject("must lead outside metadata");
  for (const std::string& key : *keys) {
    schema = schema["properties"][key].exists() ? schema["properties"][key] : schema["additionalProperties"];
  }
  if (!is_one_of(schema["type"].text(), {"string", "integer", "boolean"})) {
    path.reject("must lead to a string, an integer or a boolean");
  }
}

void check_selectable_fields(const Field& fields, Value schema) {
  constexpr std::size_t kMostSelectable = 8;
  check_unique(fields, "jsonPath");
  check_most_items(fields, kMostSelectable);
  for (const Field field : fields.items()) {
    if (require(field["jsonPath"])) check_selectable_path(field["jsonPath"], schema);
  }
}

// The server does not hold an update to rules that the live CRD breaks already.
bool has_faulty_schema(const Subject& crd) {
  if (!crd.old.exists()) return false;
  Problems problems(crd.old);
  for (const Field version : problems.root()["spec"]["versions"].items()) {
    const Field schema = version["schema"]["openAPIV3Schema"];
    if (require(schema)) check_schema(schema, crd);
  }
  return problems.has_errors() || crd.old["spec"]["preserveUnknownFields"].is_true();
}

void check_version_schema(const Field& version, const Subject& crd) {
  const Field schema = version["schema"]["openAPIV3Schema"];
  if (!require(schema)) return;
  if (version["subresources"]["status"].is_set()) check_root_beside_status(schema);
  if (!check_schema(schema, crd)) return;
  check_cel_declarations(schema, crd.minor,
                         {crd.old, keeps_its_schema(version.value(), crd.object.value(), crd.old)});
}

}  // namespace

void check_versions(const Subject& crd) {
  const Field versions = crd.object["spec"]["versions"];
  if (!require(versions)) return;
  check_unique(versions, "name");
  const auto storing = std::ranges::count_if(versions.value().items(),
                                             [](Value version) { return version["storage"].is_true(); });
  if (storing != 1) versions.reject("must have one version with storage: true, not {}", storing);

  const bool checks_schemas = !has_faulty_schema(crd);
  for (const Field version : versions.items()) {
    require_text(version["name"], kDns1035Label);
    check_deprecation(version);
    check_status_switch(version["subresources"]["status"]);
    check_scale_paths(version["subresources"]["scale"]);
    for (const Field column : version["additionalPrinterColumns"].items()) check_printer_column(column);
    if (is_kept(version["selectableFields"], crd, "CustomResourceFieldSelectors"))
      check_selectable_fields(version["selectableFields"], version.value()["schema"]["openAPIV3Schema"]);
    if (checks_schemas) check_version_schema(version, crd);
  }
}

}  // namespace kfast::rules::crd
