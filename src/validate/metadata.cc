#include "validate/metadata.h"

#include "base/text.h"
#include "manifest/metadata.h"
#include "validate/comparisons.h"

namespace kfast::rules {
namespace {

void check_generate_name(const Field& field, const TextRule& rule, bool is_used) {
  const std::string_view prefix = field.text();
  if (prefix.empty()) return;
  const bool is_good_alone = holds_as_prefix(rule.holds, prefix) ||
                             (rule.holds == is_path_segment && is_one_of(prefix, {".", ".."}));
  if (!is_good_alone ||
      (is_used && !holds_with_ending(rule.holds, prefix.substr(0, kKeptOfGenerateName), kGeneratedEnding))) {
    field.reject("must start a name of {}", rule.demand);
  }
}

void check_label(const Field& value, std::string_view key) {
  check_text(value, key, kQualifiedName);
  check_text(value, kLabelValue);
}

void check_owners(const Field& owners) {
  Value controller;
  for (const Field owner : owners.items()) {
    for (const std::string_view key : {"kind", "name", "uid"}) require(owner[key]);
    const std::string_view api_version = owner["apiVersion"].text();
    if (require(owner["apiVersion"]) &&
        (api_version.ends_with('/') || std::ranges::count(api_version, '/') > 1)) {
      owner["apiVersion"].reject("must be a version, or a group and a version, such as apps/v1");
    }
    if (is_one_of(api_version, {"v1", "/v1"}) && owner["kind"].text() == "Event") {
      owner["kind"].reject("an Event cannot own objects");
    }
    if (!owner["controller"].is_true()) continue;
    // The server drops exact repeats before it looks.
    if (controller.exists() && !is_equivalent(controller, owner.value())) {
      owner["controller"].reject("only one owner may be the controller");
    }
    controller = owner.value();
  }
}

void check_finalizers(const Field& finalizers, bool needs_domain) {
  for (const Field finalizer : finalizers.items()) check_finalizer(finalizer, needs_domain);
  if (lists(finalizers.value(), "orphan") && lists(finalizers.value(), "foregroundDeletion")) {
    finalizers.reject(Rule::forbidden_field, "cannot have both orphan and foregroundDeletion");
  }
}

}  // namespace

void check_labels(const Field& labels) {
  for (const auto [key, value] : labels.entries()) check_label(value, key);
}

void check_annotations(const Field& annotations) {
  std::size_t bytes = 0;
  for (const auto [key, value] : annotations.entries()) {
    if (!holds_in_lower_case(is_qualified_name, key)) check_text(value, key, kQualifiedName);
    bytes += key.size() + value.text().size();
  }
  if (bytes > kMostAnnotationBytes)
    annotations.reject("take {} bytes, and at most {} are allowed", bytes, kMostAnnotationBytes);
}

void check_label_selector(const Field& selector) {
  check_labels(selector["matchLabels"]);
  for (const Field expression : selector["matchExpressions"].items()) {
    const std::string_view test = expression["operator"].text();
    const Field values = expression["values"];
    check_text(expression["key"], expression["key"].text(), kQualifiedName);
    if (!check_one_of(expression["operator"], test, {"In", "NotIn", "Exists", "DoesNotExist"})) continue;
    if (is_one_of(test, {"In", "NotIn"})) {
      require(values);
    } else if (!values.is_empty()) {
      values.reject(Rule::forbidden_field, "must be empty with the operator {}", test);
    }
    for (const Field value : values.items()) check_text(value, kLabelValue);
  }
}

bool selects(Value selector, Value labels) {
  const auto has_label = [&](const Member& wanted) {
    return labels[wanted.name()].exists() && labels[wanted.name()].text() == wanted.value.text();
  };
  const auto meets = [&](Value expression) {
    const Value label = labels[expression["key"].text()];
    const std::string_view test = expression["operator"].text();
    const auto equals = [&](Value value) { return value.text() == label.text(); };
    const bool is_listed = label.exists() && std::ranges::any_of(expression["values"].items(), equals);
    return test == "In" ? is_listed : test == "NotIn" ? !is_listed : label.exists() == (test == "Exists");
  };
  return std::ranges::all_of(selector["matchLabels"].members(), has_label) &&
         std::ranges::all_of(selector["matchExpressions"].items(), meets);
}

MetadataDemands builtin_metadata_demands(std::string_view group, std::string_view kind, int minor) {
  const bool is_core_event = group.empty() && kind == "Event";
  const bool has_generation =
      is_one_of(kind, {"PodTemplate", "ReplicationController"}) || (kind == "Pod" && minor >= 33);
  return {
      .needs_name = kind != "LimitRange" && !kind.ends_with("Review"),
      .needs_finalizer_domain =
          !is_core_event &&
          is_one_of(group,
                    {"", "apps", "autoscaling", "batch", "certificates.k8s.io", "discovery.k8s.io",
                     "events.k8s.io", "flowcontrol.apiserver.k8s.io", "networking.k8s.io",
                     "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io"}),
      .keeps_generation =
          !has_generation &&
          is_one_of(group, {"", "apiregistration.k8s.io", "autoscaling", "coordination.k8s.io", "node.k8s.io",
                            "rbac.authorization.k8s.io", "storage.k8s.io"}),
      .own_label = group.empty() && kind == "Namespace" ? "kubernetes.io/metadata.name" : "",
  };
}

void check_finalizer(const Field& finalizer, bool needs_domain) {
  const std::string_view name = finalizer.text();
  if (check_text(finalizer, name, kQualifiedName) && needs_domain && !contains(name, "/") &&
      !is_one_of(name, {"kubernetes", "orphan", "foregroundDeletion"})) {
    finalizer.reject("needs a domain, as in example.com/{}", name);
  }
}

void check_metadata(const Field& metadata, const TextRule& name_rule, bool is_namespaced,
                    MetadataDemands demands) {
  if (demands.needs_name && metadata["generateName"].is_empty()) require(metadata["name"]);
  check_text(metadata["name"], name_rule);
  check_generate_name(metadata["generateName"], name_rule, metadata["name"].is_empty());
  if (is_namespaced) check_text(metadata["namespace"], kDnsLabel);
  if (demands.keeps_generation) check_at_least(metadata["generation"], 0);
  for (const auto [key, value] : metadata["labels"].entries()) {
    if (key.empty() || key != demands.own_label) check_label(value, key);
  }
  check_annotations(metadata["annotations"]);
  check_owners(metadata["ownerReferences"]);
  check_finalizers(metadata["finalizers"], demands.needs_finalizer_domain);
}

void check_metadata_update(const Field& metadata, Value old) {
  const Field uid = metadata["uid"];
  if (!uid.is_empty() && old["uid"].is_set() && uid.text() != old["uid"].text()) {
    uid.report(Severity::error, Rule::immutable_field, "is not the live object's",
               "remove it from the manifest");
  }
  const auto is_number = [](std::string_view text) { return std::ranges::all_of(text, is_digit); };
  if (is_number(old["resourceVersion"].text()) && !is_number(metadata["resourceVersion"].text())) {
    metadata["resourceVersion"].report(Severity::error, Rule::invalid_value, "must be a number",
                                       "remove it from the manifest");
  }
  for (const std::string_view key : {"deletionTimestamp", "deletionGracePeriodSeconds"}) {
    if (!old[key].is_set()) forbid(metadata[key], "on an object that is not being deleted");
  }
  if (!old["deletionTimestamp"].is_set()) return;
  for (const Field finalizer : metadata["finalizers"].items()) {
    if (!lists(old["finalizers"], finalizer.text()))
      finalizer.reject(Rule::immutable_field, "cannot be added while the object is being deleted");
  }
}

}  // namespace kfast::rules
