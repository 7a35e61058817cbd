#include "base/text.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"
#include "validate/resource_names.h"
#include "validate/volume/common.h"

namespace kfast::rules::pod {
namespace {

bool is_relaxed_env_name(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '='; });
}

constexpr TextRule kRelaxedEnvName{is_relaxed_env_name, "printable ASCII without '='"};

TextRule env_name_rule(const Pod& pod) {
  if (pod.has("RelaxedEnvironmentVariableValidation")) return kRelaxedEnvName;
  return {is_strict_env_name, "letters, digits, '_', '-' and '.', with no digit first"};
}

// The server takes these names for prefixes.
bool is_source_name(std::string_view text) { return holds_as_prefix(is_dns_subdomain, text); }

void check_key_reference(const Field& reference, const Pod& /*pod*/) {
  require_text(reference["name"], kDnsSubdomain);
  require_text(reference["key"], kDataKey);
}

// A volume without a source is an emptyDir.
bool is_empty_dir(Value volume) {
  return std::ranges::all_of(volume.members(), [](const Member& member) {
    return member.name() == "emptyDir" || !member.value.is_map();
  });
}

void check_file_reference(const Field& reference, const Pod& pod) {
  if (!pod.keeps(reference, "EnvFiles")) return;
  require_text(reference["key"], kRelaxedEnvName);
  require_text(reference["path"], volume::kNoParentStep);
  const Field name = reference["volumeName"];
  if (!require(name)) return;
  const Value volume = pod.volumes.find(name.text());
  const bool is_claim = pod.claim_templates.has(name.text());
  if (!volume.exists() && !is_claim) return reject_unknown_name(name, pod.spec["volumes"].value(), "volumes");
  if (is_claim || !is_empty_dir(volume)) name.reject("must name an emptyDir volume");
}

constexpr MemberRule<Pod> kValueSourceRules[] = {
    {"secretKeyRef", check_key_reference},
    {"configMapKeyRef", check_key_reference},
    {"fieldRef", [](const Field& reference, const Pod&) { check_field_reference(reference, false); }},
    {"resourceFieldRef",
     [](const Field& reference, const Pod&) { check_resource_reference(reference, false); }},
    {"fileKeyRef", check_file_reference},
};

void check_value_source(const Field& source, const Pod& pod) {
  if (pod.has("EnvFiles")) {
    check_one_member(source,
                     {"secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"});
  } else if (!check_one_member(source, {"secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef"})) {
    return;
  }
  check_members(source, kValueSourceRules, pod);
}

// The server compares a divisor's canonical spelling, so 1000 passes as 1k but 1024 not as 1Ki.
bool is_size_unit(const Quantity& divisor) {
  if (divisor == Quantity::whole(1)) return true;
  if (divisor.notation() == Quantity::Notation::exponent) return false;
  const std::int64_t step = divisor.notation() == Quantity::Notation::binary ? 1024 : 1000;
  std::int64_t unit = 1;
  for (int power = 1; power <= 6; ++power) {
    unit *= step;
    if (divisor == Quantity::whole(unit)) return true;
  }
  return false;
}

void check_divisor(const Field& field, std::string_view resource) {
  const Quantity divisor = quantity_or_zero(field.value());
  if (divisor.sign() == 0) return;
  if (resource != "cpu") {
    if (!is_size_unit(divisor)) field.reject("must be 1, or one unit from 1k to 1E or from 1Ki to 1Ei");
  } else if (divisor != Quantity::whole(1) &&
             (divisor != Quantity::parse("1m") || divisor.notation() == Quantity::Notation::exponent)) {
    field.reject("must be 1 or 1m for cpu");
  }
}

}  // namespace

bool is_strict_env_name(std::string_view text) {
  const auto is_allowed = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-' || c == '.'; };
  return std::ranges::all_of(text, is_allowed) && !is_digit(text[0]) && text != "." &&
         !text.starts_with("..");
}

void check_field_reference(const Field& reference, bool is_in_volume) {
  const Field field = reference["fieldPath"];
  const std::string_view path = field.text();
  check_one_of(reference["apiVersion"], {"v1"});
  if (!require(field)) return;
  if (const std::size_t open = path.find("['"); path.ends_with("']") && open < path.size() - 3) {
    const std::string_view map = path.substr(0, open);
    const std::string_view key = path.substr(open + 2, path.size() - open - 4);
    if (check_one_of(field, map, {"metadata.labels", "metadata.annotations"}) && !is_qualified_name(key)) {
      check_text(field, map == "metadata.labels" ? std::string(key) : to_lower(key), kQualifiedName);
    }
  } else if (is_in_volume) {
    check_one_of(field, {"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels",
                         "metadata.annotations"});
  } else if (path != "spec.host") {  // An old name for spec.nodeName.
    check_one_of(field, {"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName",
                         "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP",
                         "status.podIPs"});
  }
}

void check_resource_reference(const Field& reference, bool is_in_volume) {
  const Field field = reference["resource"];
  const auto [bound, resource] = cut(field.text(), '.');
  if (is_in_volume) require(reference["containerName"]);
  if (!require(field)) return;
  if (is_one_of(bound, {"limits", "requests"}) &&
      (is_compute_resource(resource) || is_huge_pages(resource))) {
    return check_divisor(reference["divisor"], resource);
  }
  field.reject("must be limits.NAME or requests.NAME for cpu, memory, ephemeral-storage or hugepages-SIZE");
}

void check_env(const Field& variables, const Container& container) {
  const TextRule name_rule = env_name_rule(container.pod);
  for (const Field variable : variables.items()) {
    require_text(variable["name"], name_rule);
    const Field source = variable["valueFrom"];
    if (!source.is_set()) continue;
    if (!variable["value"].is_empty())
      source.reject(Rule::forbidden_field, "is not allowed together with value");
    check_value_source(source, container.pod);
  }
}

void check_env_from(const Field& sources, const Container& container) {
  for (const Field source : sources.items()) {
    check_text(source["prefix"], env_name_rule(container.pod));
    check_one_member(source, {"configMapRef", "secretRef"});
    for (const Field& reference : {source["configMapRef"], source["secretRef"]}) {
      if (reference.is_set()) require_text(reference["name"], {is_source_name, kDnsSubdomain.demand});
    }
  }
}

}  // namespace kfast::rules::pod
