#include <limits>

#include "base/text.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"
#include "validate/volume/common.h"
#include "value/json_reader.h"

namespace kfast::rules::pod {
namespace {

constexpr std::string_view kPodSeccomp = "seccomp.security.alpha.kubernetes.io/pod";
constexpr std::string_view kContainerSeccomp = "container.seccomp.security.alpha.kubernetes.io/";
constexpr std::string_view kOnNode = "localhost/";

bool is_deletion_cost(std::string_view text) {
  const std::optional<std::int64_t> cost = parse_integer(text);
  return cost && text[0] != '+' && (text[0] != '0' || text == "0") &&
         *cost >= std::numeric_limits<std::int32_t>::min() &&
         *cost <= std::numeric_limits<std::int32_t>::max();
}

bool is_app_armor_profile(std::string_view text) {
  return is_one_of(text, {"runtime/default", "unconfined"}) || text.starts_with(kOnNode);
}

bool is_seccomp_profile(std::string_view text) {
  if (text.starts_with(kOnNode)) return volume::kDescendingPath.holds(text.substr(kOnNode.size()));
  return is_one_of(text, {"runtime/default", "docker/default", "unconfined"});
}

constexpr std::string_view kProfileDemand = "runtime/default, unconfined or localhost/PROFILE";

// An annotation and the field that replaced it may not disagree.
void check_agrees(const Field& annotation, const Field& profile, const Pod& pod) {
  if (pod.is_pod && !pod.is_new_pod()) return;
  const std::string_view text = annotation.text();
  const std::string_view type = profile["type"].text();
  const bool disagrees =
      (type == "Unconfined" && text != "unconfined") ||
      (type == "RuntimeDefault" && !is_one_of(text, {"runtime/default", "docker/default"})) ||
      (type == "Localhost" &&
       (!text.starts_with(kOnNode) || text.substr(kOnNode.size()) != profile["localhostProfile"].text()));
  if (disagrees) profile.reject("differs from the profile in the pod's annotations");
}

void check_container_profiles(const Field& container, const Field& annotations, const Pod& pod) {
  const std::string name(container["name"].text());
  const Field context = container["securityContext"];
  const std::string seccomp_key = std::string(kContainerSeccomp) + name;
  if (annotations[seccomp_key].value().exists())
    check_agrees(annotations[seccomp_key], context["seccompProfile"], pod);

  const std::string app_armor_key = std::string(kAppArmorAnnotation) + name;
  if (!annotations[app_armor_key].value().exists() || pod.spec["os"]["name"].text() == "windows") return;
  // In a Pod the annotation becomes the container's field, which outranks the pod's.
  const bool is_own =
      context["appArmorProfile"].is_set() || (pod.is_pod && !annotations[app_armor_key].is_empty());
  check_agrees(annotations[app_armor_key],
               (is_own ? context : pod.spec["securityContext"])["appArmorProfile"], pod);
}

void check_toleration_list(const Field& annotation, const Pod& pod) {
  const std::string_view text = trim(annotation.text());
  if (annotation.is_empty() || text == "null") return;
  const Result<JsonDocument> document = JsonDocument::parse(std::string(text));
  if (!document || !document->root().is_list())
    return annotation.reject("must be a list of tolerations in JSON");
  for (const Value toleration : document->root().items()) {
    // The server's reader ignores the case of keys here, and ours does not.
    for (const Member& member : toleration.members()) {
      if (!is_one_of(member.name(), {"key", "operator", "value", "effect", "tolerationSeconds"})) return;
    }
  }
  Problems inner(document->root());
  check_tolerations(inner.root(), pod.has("TaintTolerationComparisonOperators"));
  for (const Problem& problem : inner.all()) annotation.reject("{}: {}", problem.field, problem.message);
}

}  // namespace

void check_pod_annotations(const Pod& pod) {
  const Field annotations = pod.metadata["annotations"];
  std::optional<ItemIndex> containers;
  std::optional<ItemIndex> init_containers;
  bool names_profiles = false;
  for (const auto [key, annotation] : annotations.entries()) {
    if (key == kMirrorAnnotation) {
      if (pod.spec["nodeName"].is_empty()) annotation.reject("needs spec.nodeName");
    } else if (key == "controller.kubernetes.io/pod-deletion-cost" && pod.has("PodDeletionCost")) {
      check_text(annotation, annotation.text(),
                 {is_deletion_cost, "a 32-bit integer without '+' or leading zeros"});
    } else if (key == "scheduler.alpha.kubernetes.io/tolerations") {
      check_toleration_list(annotation, pod);
    } else if (key == kPodSeccomp || key.starts_with(kContainerSeccomp)) {
      check_text(annotation, annotation.text(), {is_seccomp_profile, kProfileDemand});
      if (key == kPodSeccomp) check_agrees(annotation, pod.spec["securityContext"]["seccompProfile"], pod);
      names_profiles = true;
    } else if (key.starts_with(kAppArmorAnnotation)) {
      if (!containers || !init_containers) {
        containers.emplace(pod.spec["containers"].value());
        init_containers.emplace(pod.spec["initContainers"].value());
      }
      const std::string_view name = key.substr(kAppArmorAnnotation.size());
      if (!containers->has(name) && !init_containers->has(name) &&
          pod.spec["ephemeralContainers"].is_empty()) {
        annotation.reject("names no container of this pod");
      }
      check_text(annotation, {is_app_armor_profile, kProfileDemand});
      names_profiles = true;
    }
  }
  if (!names_profiles) return;
  pod.for_each_container(
      [&](const Field& container) { check_container_profiles(container, annotations, pod); });
}

}  // namespace kfast::rules::pod
