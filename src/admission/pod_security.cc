#include "admission/pod_security.h"

#include <algorithm>
#include <optional>

#include "base/scan.h"
#include "base/text.h"

namespace kfast::admission {
namespace {

using SecurityLevel = PodStandard::Level;

std::optional<SecurityLevel> parse_security_level(std::string_view text) {
  if (text == "privileged") return SecurityLevel::privileged;
  if (text == "baseline") return SecurityLevel::baseline;
  if (text == "restricted") return SecurityLevel::restricted;
  return std::nullopt;
}

std::optional<std::int64_t> parse_standard_version(std::string_view text) {
  if (text == "latest") return PodStandard::kLatest;
  if (!take_prefix(text, "v1.") || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  return text.size() > 1 && text[0] == '0' ? std::nullopt : parse_integer(text);
}

std::int64_t standard_version_of(Value label) {
  return parse_standard_version(label.text()).value_or(PodStandard::kLatest);
}

// A live Namespace can have invalid labels. The server then enforces the most, and warns of the least.
PodStandard enforced_standard(Value labels) {
  const Value level = labels["pod-security.kubernetes.io/enforce"];
  if (!level.exists()) return {};
  return {parse_security_level(level.text()).value_or(SecurityLevel::restricted),
          standard_version_of(labels["pod-security.kubernetes.io/enforce-version"])};
}

PodStandard warned_standard(Value labels) {
  Value level = labels["pod-security.kubernetes.io/warn"];
  Value version = labels["pod-security.kubernetes.io/warn-version"];
  if (!level.exists()) {
    level = labels["pod-security.kubernetes.io/enforce"];
    if (!version.exists()) version = labels["pod-security.kubernetes.io/enforce-version"];
  }
  return {parse_security_level(level.text()).value_or(SecurityLevel::privileged),
          standard_version_of(version)};
}

// What the label must be, if it is not that.
std::string_view unmet_label_demand(std::string_view key, Value label) {
  if (!take_prefix(key, "pod-security.kubernetes.io/")) return {};
  if (is_one_of(key, {"enforce", "warn", "audit"}) && !parse_security_level(label.text()))
    return "a Pod Security level: privileged, baseline or restricted";
  if (is_one_of(key, {"enforce-version", "warn-version", "audit-version"}) &&
      !parse_standard_version(label.text()))
    return "a Pod Security version: latest, or one such as v1.34";
  return {};
}

void check_security_labels(const Field& labels, Value old_labels) {
  const auto is_invalid = [](const Member& label) {
    return !unmet_label_demand(label.name(), label.value).empty();
  };
  const auto has_all_invalid_of = [&](Value one, Value other) {
    return std::ranges::all_of(other.members(), [&](const Member& label) {
      return !is_invalid(label) || one[label.name()] == label.value;
    });
  };
  // An update may keep invalid labels, if it keeps all of them as they are.
  if (has_all_invalid_of(old_labels, labels.value()) && has_all_invalid_of(labels.value(), old_labels))
    return;
  for (const auto [key, label] : labels.entries()) {
    const std::string_view demand = unmet_label_demand(key, label.value());
    if (!demand.empty()) label.reject(Rule::pod_security, "must be {}", demand);
  }
}

// Any other update of a Pod is exempt.
bool changes_images(Value spec, Value old_spec) {
  const auto image_of = [](Value container) { return container["image"].text(); };
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"containers", "initContainers", "ephemeralContainers"},
      [&](std::string_view list) {
        return !std::ranges::equal(spec[list].items(), old_spec[list].items(), {}, image_of, image_of);
      });
}

std::optional<Field> template_to_warn_of(const Resource& resource, const Field& object) {
  if (resource.is("", "PodTemplate")) return object["template"];
  if (resource.is("batch", "CronJob")) return object["spec"]["jobTemplate"]["spec"]["template"];
  if (resource.is("", "ReplicationController") || resource.is("batch", "Job") ||
      (resource.group == "apps" &&
       is_one_of(resource.kind, {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"})))
    return object["spec"]["template"];
  return std::nullopt;
}

}  // namespace

PodSecurity::PodSecurity(const Settings& settings) {
  for (const Setting* setting : settings.all({"", "Namespace"})) {
    const Value labels = setting->object["metadata"]["labels"];
    const Standards standards{setting, enforced_standard(labels), warned_standard(labels)};
    if (std::max(standards.enforce.level, standards.warn.level) != SecurityLevel::privileged)
      by_namespace_[setting->name()].push_back(standards);
  }
}

void PodSecurity::check(const Request& request, const Field& object) const {
  if (request.resource.is("", "Namespace"))
    return check_security_labels(object["metadata"]["labels"], request.old["metadata"]["labels"]);

  const bool is_pod = request.resource.is("", "Pod");
  const std::optional<Field> pod = is_pod ? object : template_to_warn_of(request.resource, object);
  const Standards* standards = pod && pod->is_set() ? find(request) : nullptr;
  if (standards == nullptr) return;
  if (is_pod) {
    if (request.old.exists() && !changes_images(object.value()["spec"], request.old["spec"])) return;
    if (!check_pod_standard(object, standards->enforce, request.release, Severity::error)) return;
    if (request.is_from_controller || standards->warn == standards->enforce) return;
  }
  check_pod_standard(*pod, standards->warn, request.release, Severity::warning);
}

const PodSecurity::Standards* PodSecurity::find(const Request& request) const {
  const auto versions = by_namespace_.find(request.namespace_name);
  if (versions == by_namespace_.end()) return nullptr;
  for (const Standards& standards : versions->second) {
    if (standards.source->binds(request.stage)) return &standards;
  }
  return nullptr;
}

}  // namespace kfast::admission
