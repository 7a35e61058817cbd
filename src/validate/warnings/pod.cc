#include "validate/warnings/pod.h"

#include <algorithm>

#include "validate/members.h"
#include "validate/warnings/common.h"

namespace kfast::rules::warnings {
namespace {

constexpr std::string_view kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

// A later value may build on the earlier one, as in PATH=$(PATH):/opt.
void warn_of_hidden_variable(const Field& variable) {
  const std::string reference = fmt::format("$({})", variable["name"].text());
  const std::string_view value = variable["value"].text();
  if (!variable["valueFrom"].is_set() && value != reference && contains(value, reference)) return;
  warn(variable, Rule::duplicate_env,
       fmt::format("sets {} again, which hides the earlier value", in_quotes(variable["name"].text())),
       "keep one of them, since an apply may drop either");
}

bool is_in_bytes(std::string_view resource) {
  return resource == "memory" || resource == "ephemeral-storage";
}

void check_byte_amounts(const Field& amounts, const PodParts& /*pod*/) {
  for (const auto [resource, amount] : amounts.entries()) {
    if (is_in_bytes(resource)) check_whole_bytes(amount);
  }
}

void check_container_resources(const Field& resources, const PodParts& pod) {
  const Field requests = resources["requests"];
  check_byte_amounts(requests, pod);
  for (const auto [resource, limit] : resources["limits"].entries()) {
    if (!is_in_bytes(resource) || !check_whole_bytes(limit)) continue;
    if (pod.is_pod && !requests[resource].value().exists()) {
      warn(requests[resource], Rule::fractional_bytes,
           fmt::format("takes its {} from the limit, which is not a whole number of bytes", resource));
    }
  }
}

void check_pod_selector(const Field& term) {
  if (term["labelSelector"].is_set()) return;
  warn(term["labelSelector"], Rule::doubtful_value, "is missing, so this matches no Pod",
       "name the Pods' labels, or write {} for all Pods");
}

// The server has a warning for a value's length, and one for its characters.
void check_preferred_value(const Field& value) {
  constexpr std::size_t kLongestValue = 63;
  const std::string_view text = value.text();
  // Both quote the value, and a header cannot hold control characters.
  if (is_label_value(text) || printable(text) != text) return;
  if (text.size() > kLongestValue)
    warn(value, Rule::doubtful_value, "matches no node, since a label has at most 63 characters");
  const auto is_allowed = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; };
  if (!is_alphanumeric(text.front()) || !is_alphanumeric(text.back()) ||
      !std::ranges::all_of(text, is_allowed)) {
    warn(value, Rule::doubtful_value,
         "matches no node, since a label has only letters, digits and inner '-', '_' or '.'");
  }
}

void check_node_affinity(const Field& affinity, const Subject& owner) {
  for (const Field term : affinity[kRequiredTerms]["nodeSelectorTerms"].items())
    check_node_label_keys(term["matchExpressions"], owner);
  for (const Field term : affinity[kPreferredTerms].items()) {
    const Field requirements = term["preference"]["matchExpressions"];
    check_node_label_keys(requirements, owner);
    if (!sends(owner, Since::preferred_label_values)) continue;
    for (const Field requirement : requirements.items()) {
      for (const Field value : requirement["values"].items()) check_preferred_value(value);
    }
  }
}

void check_affinity(const Field& affinity, const PodParts& pod) {
  check_node_affinity(affinity["nodeAffinity"], pod.owner);
  for (const Field& to_pods : {affinity["podAffinity"], affinity["podAntiAffinity"]}) {
    for (const Field term : to_pods[kRequiredTerms].items()) check_pod_selector(term);
    for (const Field term : to_pods[kPreferredTerms].items()) check_pod_selector(term["podAffinityTerm"]);
  }
}

void check_spread(const Field& constraints, const PodParts& pod) {
  for (const Field constraint : constraints.items()) {
    check_node_label(constraint["topologyKey"], constraint["topologyKey"].text(), pod.owner);
    check_pod_selector(constraint);
  }
}

void check_pull_secrets(const Field& secrets, const PodParts& /*pod*/) {
  for_each_repeat(secrets, "name", [](const Field& secret) {
    warn(secret["name"], Rule::duplicate_entry, "repeats the name of an earlier item");
  });
  for (const Field secret : secrets.items()) {
    if (secret["name"].is_empty()) warn(secret["name"], Rule::doubtful_value, "names no Secret");
  }
}

void check_host_aliases(const Field& aliases, const PodParts& pod) {
  for_each_repeat(aliases, "ip", [](const Field& alias) {
    warn(alias["ip"], Rule::duplicate_entry, "repeats the address of an earlier item",
         "list all its hostnames in one item");
  });
  if (!sends(pod.owner, Since::addresses_in_all_kinds)) return;
  for (const Field alias : aliases.items()) check_address(alias["ip"], pod.owner);
}

void check_name_servers(const Field& dns_config, const PodParts& pod) {
  if (!sends(pod.owner, Since::addresses_in_all_kinds)) return;
  for (const Field server : dns_config["nameservers"].items()) check_address(server, pod.owner);
}

void check_grace_period(const Field& seconds, const PodParts& pod) {
  // A Pod's has become 1 before the server looks.
  if (seconds.integer() < 0 && !pod.is_pod)
    warn(seconds, Rule::doubtful_value, "is negative, and counts as 1");
}

constexpr MemberRule<PodParts> kSpecWarnings[] = {
    {"volumes", check_pod_volumes},
    {"nodeSelector", [](const Field& labels, const PodParts& pod) { check_node_labels(labels, pod.owner); }},
    {"affinity", check_affinity},
    {"terminationGracePeriodSeconds", check_grace_period},
    {"imagePullSecrets", check_pull_secrets},
    {"topologySpreadConstraints", check_spread},
    {"hostAliases", check_host_aliases},
    {"dnsConfig", check_name_servers},
    {"overhead", check_byte_amounts},
};

bool names_profile(std::string_view annotation, Value profile) {
  const std::string_view type = profile["type"].text();
  if (type == "Localhost")
    return annotation == fmt::format("localhost/{}", profile["localhostProfile"].text());
  return (type == "RuntimeDefault" && annotation == "runtime/default") ||
         (type == "Unconfined" && annotation == "unconfined");
}

void warn_of_dead_annotation(const Field& annotation, std::string_view successor) {
  warn(annotation, Rule::deprecated_annotation, "has no effect any more", fmt::format("use {}", successor));
}

// An annotation passes beside the field that replaced it.
void check_profile_annotations(const Field& container, const PodParts& pod) {
  const Field annotations = pod.metadata["annotations"];
  const Field context = container["securityContext"];
  const std::string_view name = container["name"].text();
  const std::string seccomp_key = fmt::format("container.seccomp.security.alpha.kubernetes.io/{}", name);
  if (annotations[seccomp_key].value().exists() && !context["seccompProfile"].is_set())
    warn_of_dead_annotation(annotations[seccomp_key], "the container's securityContext.seccompProfile");

  const std::string app_armor_key = fmt::format("container.apparmor.security.beta.kubernetes.io/{}", name);
  if (context["appArmorProfile"].is_set() || (pod.is_pod && pod.spec["os"]["name"].text() == "windows") ||
      names_profile(annotations[app_armor_key].text(),
                    pod.spec["securityContext"]["appArmorProfile"].value())) {
    return;
  }
  check_annotation(pod.metadata, app_armor_key, "the container's securityContext.appArmorProfile");
}

void check_annotations_of_pod(const PodParts& pod) {
  bool names_containers = false;
  for (const auto [key, annotation] : pod.metadata["annotations"].entries()) {
    if (key == "scheduler.alpha.kubernetes.io/critical-pod") {
      warn_of_dead_annotation(annotation, "priorityClassName");
    } else if (key == "security.alpha.kubernetes.io/sysctls" ||
               key == "security.alpha.kubernetes.io/unsafe-sysctls") {
      warn_of_dead_annotation(annotation, "securityContext.sysctls");
    } else if (key == "seccomp.security.alpha.kubernetes.io/pod" &&
               !pod.spec["securityContext"]["seccompProfile"].is_set()) {
      warn_of_dead_annotation(annotation, "securityContext.seccompProfile");
    }
    names_containers = names_containers || key.starts_with("container.");
  }
  if (!names_containers) return;
  for_each_container(pod.spec, [&](const Field& container) { check_profile_annotations(container, pod); });
}

}  // namespace

void check_pod_parts(const PodParts& pod) {
  check_annotations_of_pod(pod);
  check_members(pod.spec, kSpecWarnings, pod);
  std::size_t port_count = 0;
  bool names_host = false;
  for_each_container(pod.spec, [&](const Field& container) {
    for_each_repeat(container["env"], "name", warn_of_hidden_variable);
    check_container_resources(container["resources"], pod);
    for (const Value port : container["ports"].value().items()) {
      ++port_count;
      names_host = names_host || port["hostIP"].is_set();
    }
  });
  if (port_count > 1 || names_host) check_pod_ports(pod);
}

}  // namespace kfast::rules::warnings
