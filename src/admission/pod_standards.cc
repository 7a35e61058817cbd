#include "admission/pod_standards.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "validate/gates.h"

namespace kfast::admission {
namespace {

struct AllowedSince {
  std::string_view name;
  int minor = 0;
};

constexpr AllowedSince kSafeSysctls[] = {
    {"kernel.shm_rmid_forced"},
    {"net.ipv4.ip_local_port_range"},
    {"net.ipv4.ip_unprivileged_port_start"},
    {"net.ipv4.ping_group_range"},
    {"net.ipv4.tcp_syncookies"},
    {"net.ipv4.ip_local_reserved_ports", 27},
    {"net.ipv4.tcp_fin_timeout", 29},
    {"net.ipv4.tcp_keepalive_intvl", 29},
    {"net.ipv4.tcp_keepalive_probes", 29},
    {"net.ipv4.tcp_keepalive_time", 29},
    {"net.ipv4.tcp_rmem", 32},
    {"net.ipv4.tcp_wmem", 32},
    {"net.ipv4.tcp_notsent_lowat", 37},
    {"net.ipv4.tcp_slow_start_after_idle", 37},
};

constexpr AllowedSince kSelinuxTypes[] = {
    {""}, {"container_t"}, {"container_init_t"}, {"container_kvm_t"}, {"container_engine_t", 31}};

constexpr AllowedSince kBaselineCapabilities[] = {
    {"AUDIT_WRITE"},      {"CHOWN"},   {"DAC_OVERRIDE"}, {"FOWNER"},  {"FSETID"}, {"KILL"},      {"MKNOD"},
    {"NET_BIND_SERVICE"}, {"SETFCAP"}, {"SETGID"},       {"SETPCAP"}, {"SETUID"}, {"SYS_CHROOT"}};

// A Pod under one standard. Controls that came later, or changed, ask for the standard's version.
class StandardCheck {
 public:
  StandardCheck(const Field& pod, PodStandard standard, const Release& release, Severity severity)
      : annotations_(pod["metadata"]["annotations"]),
        spec_(pod["spec"]),
        pod_context_(spec_["securityContext"]),
        standard_(standard),
        release_(release),
        severity_(severity),
        minor_(std::min<std::int64_t>(standard.minor, release.minor)),
        is_windows_(minor_ >= 25 && spec_["os"]["name"].text() == "windows"),
        has_own_users_(minor_ >= 35 && spec_["hostUsers"].is_set() && !spec_["hostUsers"].is_true()) {}

  bool passes() {
    for (const std::string_view key : {"hostNetwork", "hostPID", "hostIPC"}) {
      if (spec_[key].is_true()) fail(spec_[key], "a pod may not share a namespace of the host");
    }
    check_annotations();
    check_context(pod_context_);
    for (const Field sysctl : pod_context_["sysctls"].items()) {
      if (!is_allowed(sysctl["name"].text(), kSafeSysctls))
        fail(sysctl["name"], fmt::format("{} is not a safe sysctl", in_quotes(sysctl["name"].text())));
    }
    for (const Field volume : spec_["volumes"].items()) check_volume(volume);
    for (const std::string_view list : {"initContainers", "containers", "ephemeralContainers"}) {
      for (const Field container : spec_[list].items()) check_container(container);
    }
    return has_passed_;
  }

 private:
  [[nodiscard]] bool is_restricted_since(int minor) const {
    return standard_.level == PodStandard::Level::restricted && minor_ >= minor;
  }
  [[nodiscard]] bool is_allowed(std::string_view name, std::span<const AllowedSince> list) const {
    return std::ranges::any_of(
        list, [&](const AllowedSince& entry) { return entry.name == name && entry.minor <= minor_; });
  }

  [[gnu::cold]] void fail(const Field& field, std::string_view demand) {
    has_passed_ = false;
    const std::string version =
        standard_.minor == PodStandard::kLatest ? "latest" : fmt::format("v1.{}", standard_.minor);
    field.report(severity_, Rule::pod_security,
                 fmt::format("does not meet Pod Security level {}:{}: {}",
                             is_restricted_since(0) ? "restricted" : "baseline", version, demand));
  }

  void check_annotations() {
    for (const auto [key, profile] : annotations_.entries()) {
      if (key.starts_with("container.apparmor.security.beta.kubernetes.io/")) {
        if (!is_one_of(profile.text(), {"", "runtime/default"}) && !profile.text().starts_with("localhost/"))
          fail(profile, "the AppArmor profile must be runtime/default or localhost/NAME");
      } else if (minor_ < 19 && is_seccomp_annotation(key) && !profile.text().starts_with("localhost/") &&
                 !is_one_of(profile.text(), {"runtime/default", "docker/default"})) {
        fail(profile, "the seccomp profile must be runtime/default, docker/default or localhost/NAME");
      }
    }
  }

  // The pod's, or that of a container that exists.
  [[nodiscard]] bool is_seccomp_annotation(std::string_view key) const {
    const auto [prefix, name] = cut(key, '/');
    if (prefix != "container.seccomp.security.alpha.kubernetes.io")
      return key == "seccomp.security.alpha.kubernetes.io/pod";
    for (const std::string_view list : {"initContainers", "containers", "ephemeralContainers"}) {
      for (const Value container : spec_.value()[list].items()) {
        if (container["name"].text() == name) return true;
      }
    }
    return false;
  }

  void check_volume(const Field& volume) {
    for (const auto [type, source] : volume.entries()) {
      if (!source.value().is_map()) continue;
      if (type == "hostPath") {
        fail(source, "a pod may not mount a path of the host");
      } else if (is_restricted_since(0) && !is_restricted_volume(type)) {
        fail(source, "a volume of this type needs a PersistentVolumeClaim in its place");
      }
    }
  }

  [[nodiscard]] bool is_restricted_volume(std::string_view type) const {
    // The server's own version decides on images, whichever the label names.
    return is_one_of(type, {"configMap", "csi", "downwardAPI", "emptyDir", "ephemeral",
                            "persistentVolumeClaim", "projected", "secret"}) ||
           (type == "image" && (release_.minor >= 33 || !release_.on[Gate("ImageVolume").index()]));
  }

  // What the security contexts of pods and of containers have in common.
  void check_context(const Field& context) {
    if (context.is_empty()) return;
    const Field host_process = context["windowsOptions"]["hostProcess"];
    if (host_process.is_true()) fail(host_process, "a container may not run as a process of the host");
    check_profile(context["appArmorProfile"]);
    if (minor_ >= 19 && !(is_restricted_since(0) && is_windows_)) check_profile(context["seccompProfile"]);

    const Field selinux = context["seLinuxOptions"];
    if (!is_allowed(selinux["type"].text(), kSelinuxTypes))
      fail(selinux["type"], "the SELinux type must be one for containers, such as container_t");
    for (const std::string_view key : {"user", "role"}) {
      if (!selinux[key].is_empty()) fail(selinux[key], "the SELinux user and role may not be set");
    }

    if (!is_restricted_since(0) || has_own_users_) return;
    const Field non_root = context["runAsNonRoot"];
    if (non_root.is_set() && !non_root.is_true()) fail(non_root, "runAsNonRoot may not be false");
    if (minor_ >= 23 && context["runAsUser"].integer(1) == 0)
      fail(context["runAsUser"], "a container may not run as user 0");
  }

  void check_profile(const Field& profile) {
    if (profile.is_set() && !is_one_of(profile["type"].text(), {"RuntimeDefault", "Localhost"}))
      fail(profile["type"], "the profile must be RuntimeDefault or Localhost");
  }

  void check_container(const Field& container) {
    const Field context = container["securityContext"];
    check_context(context);
    if (context["privileged"].is_true()) fail(context["privileged"], "a container may not be privileged");
    check_proc_mount(context["procMount"]);
    check_capabilities(context["capabilities"]);
    for (const Field port : container["ports"].items()) {
      if (port["hostPort"].integer() != 0)
        fail(port["hostPort"], "a container may not use a port of the host");
    }
    if (minor_ >= 34) {
      for (const std::string_view probe : {"livenessProbe", "readinessProbe", "startupProbe"})
        check_handler(container[probe]);
      for (const std::string_view hook : {"postStart", "preStop"})
        check_handler(container["lifecycle"][hook]);
    }
    if (is_restricted_since(0)) check_required_settings(context);
  }

  void check_proc_mount(const Field& mount) {
    if (mount.text_or("Default") == "Default" || (has_own_users_ && !is_restricted_since(0))) return;
    // Without the gate the server puts the default in its place.
    if (release_.on[Gate("ProcMountType").index()]) fail(mount, "/proc must keep its default masks");
  }

  void check_capabilities(const Field& capabilities) {
    if (!is_restricted_since(22)) {
      for (const Field added : capabilities["add"].items()) {
        if (!is_allowed(added.text(), kBaselineCapabilities))
          fail(added, fmt::format("the capability {} may not be added", in_quotes(added.text())));
      }
      return;
    }
    if (is_windows_) return;
    for (const Field added : capabilities["add"].items()) {
      if (added.text() != "NET_BIND_SERVICE") fail(added, "no capability but NET_BIND_SERVICE may be added");
    }
    const Field dropped = capabilities["drop"];
    if (std::ranges::none_of(dropped.value().items(), [](Value name) { return name.text() == "ALL"; }))
      fail(dropped, "each container must list ALL in capabilities.drop");
  }

  void check_handler(const Field& handler) {
    if (!handler.is_set()) return;
    for (const std::string_view action : {"httpGet", "tcpSocket"}) {
      const Field host = handler[action]["host"];
      if (!host.is_empty()) fail(host, "a probe or hook may not name a host");
    }
  }

  void check_required_settings(const Field& context) {
    const auto is_unset = [&](std::string_view key) {
      return !context[key].is_set() && !pod_context_[key].is_set();
    };
    if (!has_own_users_ && is_unset("runAsNonRoot"))
      fail(context["runAsNonRoot"], "the pod or each container must set runAsNonRoot to true");
    if (is_windows_) return;
    if (minor_ >= 19 && is_unset("seccompProfile")) {
      fail(context["seccompProfile"],
           "the pod or each container must set seccompProfile.type to RuntimeDefault or Localhost");
    }
    const Field escalation = context["allowPrivilegeEscalation"];
    if (minor_ >= 8 && (escalation.is_true() || !escalation.is_set()))
      fail(escalation, "each container must set allowPrivilegeEscalation to false");
  }

  Field annotations_;
  Field spec_;
  Field pod_context_;
  PodStandard standard_;
  const Release& release_;
  Severity severity_;
  std::int64_t minor_;  // A server takes a version beyond its own for its own.
  bool is_windows_;     // And so exempt from the controls that only Linux has.
  bool has_own_users_;  // And so may be root in its user namespace.
  bool has_passed_ = true;
};

}  // namespace

bool check_pod_standard(const Field& pod, PodStandard standard, const Release& release, Severity severity) {
  return standard.level == PodStandard::Level::privileged ||
         StandardCheck(pod, standard, release, severity).passes();
}

}  // namespace kfast::admission
