#include <limits>

#include "base/pieces.h"
#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"
#include "validate/volume/common.h"

namespace kfast::rules::pod {
namespace {

void check_id(const Field& id, const Pod& /*pod*/) {
  check_range(id, 0, std::numeric_limits<std::int32_t>::max());
}

void check_ids(const Field& ids, const Pod& pod) {
  for (const Field id : ids.items()) check_id(id, pod);
}

// Says whether the profile names a file on the node.
bool check_profile_type(const Field& profile) {
  const Field type = profile["type"];
  if (!require(type) || !check_one_of(type, {"RuntimeDefault", "Localhost", "Unconfined"})) return false;
  if (type.text() == "Localhost") return true;
  forbid(profile["localhostProfile"], "unless type is Localhost");
  return false;
}

void check_seccomp(const Field& profile, const Pod& /*pod*/) {
  if (!check_profile_type(profile)) return;
  const Field path = profile["localhostProfile"];
  if (!path.is_set()) path.reject(Rule::required_field, "is required when type is Localhost");
  check_text(path, volume::kDescendingPath);
}

void check_app_armor(const Field& profile, const Pod& /*pod*/) {
  if (!check_profile_type(profile)) return;
  require_text(profile["localhostProfile"],
               {[](std::string_view name) { return name.size() < 4096 && trim(name) == name; },
                "at most 4095 bytes, without white space at either end"});
}

bool is_sysctl_name(std::string_view text) {
  for (const std::string_view part : Pieces(text, '/')) {
    for (const std::string_view word : Pieces(part, '.')) {
      if (!is_lower_case_word(word)) return false;
    }
  }
  return text.size() <= 253;
}

// The field that would share this sysctl with the host, or nothing.
std::string_view host_switch_of(std::string_view name) {
  const std::size_t at = name.find_first_of("./");
  if (at == std::string_view::npos) return {};
  const auto [area, rest] = cut(name, name[at]);
  if (area == "net") return "hostNetwork";
  if (area == "fs" && cut(rest, name[at]).first == "mqueue" && rest != "mqueue") return "hostIPC";
  const bool is_ipc = area == "kernel" && is_one_of(rest, {"sem", "msg", "msgmax", "msgmnb", "msgmni", "shm",
                                                           "shmall", "shmmax", "shmmni", "shm_rmid_forced"});
  return is_ipc ? "hostIPC" : "";
}

void check_sysctls(const Field& sysctls, const Pod& pod) {
  for (const Field sysctl : sysctls.items()) {
    const Field name = sysctl["name"];
    require_text(name,
                 {is_sysctl_name, "lower-case words joined by dots or slashes, at most 253 characters"});
    const std::string_view host_switch = host_switch_of(name.text());
    if (!host_switch.empty() && pod.spec[host_switch].is_true()) {
      name.reject("cannot be set when {} is true", host_switch);
    }
  }
  check_unique(sysctls, "name");
}

void check_group_change_policy(const Field& policy, const Pod& /*pod*/) {
  check_one_of_if_set(policy, {"OnRootMismatch", "Always"});
}

void check_groups_policy(const Field& policy, const Pod& pod) {
  if (pod.keeps(policy, "SupplementalGroupsPolicy")) check_one_of_if_set(policy, {"Merge", "Strict"});
}

void check_selinux_change_policy(const Field& policy, const Pod& pod) {
  if (!pod.keeps(policy, "SELinuxChangePolicy")) return;
  if (pod.has("SELinuxMount")) {
    check_one_of_if_set(policy, {"Recursive", "MountOption"});
  } else {
    check_one_of_if_set(policy, {"Recursive"});
  }
}

void check_proc_mount(const Field& type, const Pod& pod) {
  if (type.text() == "Default" || !pod.keeps(type, "ProcMountType")) return;
  check_one_of_if_set(type, {"Default", "Unmasked"});
  if (type.text() == "Unmasked" && !pod.has_own_users())
    type.reject("can be Unmasked only with hostUsers: false");
}

// For pods and containers alike; the schemas say which has what.
constexpr MemberRule<Pod> kSecurityRules[] = {
    {"runAsUser", check_id},
    {"runAsGroup", check_id},
    {"fsGroup", check_id},
    {"seccompProfile", check_seccomp},
    {"appArmorProfile", check_app_armor},
    {"supplementalGroups", check_ids},
    {"supplementalGroupsPolicy", check_groups_policy},
    {"fsGroupChangePolicy", check_group_change_policy},
    {"seLinuxChangePolicy", check_selinux_change_policy},
    {"sysctls", check_sysctls},
    {"procMount", check_proc_mount},
    {"windowsOptions", [](const Field& options, const Pod&) { check_windows_options(options); }},
};

}  // namespace

void check_pod_security(const Field& context, const Pod& pod) { check_members(context, kSecurityRules, pod); }

void check_container_security(const Field& context, const Container& container) {
  check_members(context, kSecurityRules, container.pod);
  const Field escalation = context["allowPrivilegeEscalation"];
  if (!escalation.is_set() || escalation.is_true()) return;
  if (context["privileged"].is_true()) escalation.reject("cannot be false in a privileged container");
  if (lists(context["capabilities"]["add"].value(), "CAP_SYS_ADMIN")) {
    escalation.reject("cannot be false in a container that adds CAP_SYS_ADMIN");
  }
}

}  // namespace kfast::rules::pod
