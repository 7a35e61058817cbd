#include "base/pieces.h"
#include "base/text.h"
#include "base/utf8.h"
#include "validate/pod/parts.h"

namespace kfast::rules::pod {
namespace {

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool is_windows_domain(std::string_view text) {
  const bool is_netbios =
      !text.empty() && text[0] != '.' && !has_any_of(text, R"(\/:*?"<>|)") && count_characters(text) <= 15;
  if (is_netbios) return true;
  for (const std::string_view label : Pieces(text, '.')) {
    if (!holds_in_lower_case(is_dns_label, label)) return false;
  }
  return text.size() < 256;
}

bool is_windows_user(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; })) return false;
  if (contains(text, "\\")) {
    const auto [domain, user] = cut(text, '\\');
    if (!is_windows_domain(domain)) return false;
    text = user;
  }
  return text.size() <= 104 && text.find_first_not_of(". ") != std::string_view::npos &&
         !has_any_of(text, R"("/\:;|=,+*?<>@[])");
}

bool is_linux_only(std::string_view key, const Field& field, const Pod& pod) {
  if (key == "sysctls") return !field.is_empty();
  if (key == "supplementalGroupsPolicy") return pod.has("SupplementalGroupsPolicy");
  if (key == "seLinuxChangePolicy") return pod.has("SELinuxChangePolicy");
  return is_one_of(
      key, {"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy",
            "privileged", "procMount", "readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxOptions",
            "seccompProfile", "supplementalGroups"});
}

void check_windows_pod(const Pod& pod) {
  constexpr std::string_view kCircumstance = "in a Windows pod";
  const auto check_context = [&](const Field& holder) {
    for (const auto [key, field] : holder["securityContext"].entries()) {
      if (is_linux_only(key, field, pod)) forbid(field, kCircumstance);
    }
  };
  check_context(pod.spec);
  pod.for_each_container(check_context);
  forbid(pod.spec["shareProcessNamespace"], kCircumstance);
  if (pod.has("UserNamespacesSupport")) forbid(pod.spec["hostUsers"], kCircumstance);
  for (const Field& is_shared : {pod.spec["hostPID"], pod.spec["hostIPC"]}) {
    if (is_shared.is_true()) forbid(is_shared, kCircumstance);
  }
}

void check_linux_pod(const Pod& pod) {
  const auto check_context = [](const Field& holder) {
    forbid(holder["securityContext"]["windowsOptions"], "in a Linux pod");
  };
  check_context(pod.spec);
  pod.for_each_container(check_context);
}

}  // namespace

void check_os(const Field& os, const Pod& pod) {
  const Field name = os["name"];
  if (require(name)) check_one_of(name, {"linux", "windows"});
  if (name.text() == "linux") check_linux_pod(pod);
  if (name.text() == "windows") check_windows_pod(pod);
}

void check_windows_options(const Field& options) {
  constexpr std::size_t kLongestCredentials = 64 << 10;
  const Field credentials = options["gmsaCredentialSpec"];
  check_text_if_set(options["gmsaCredentialSpecName"], kDnsSubdomain);
  check_text_if_set(options["runAsUserName"], {is_windows_user, R"(a Windows user, as USER or DOMAIN\USER)"});
  if (credentials.is_set() && (credentials.is_empty() || credentials.text().size() > kLongestCredentials)) {
    credentials.reject("must have from 1 to {} bytes", kLongestCredentials);
  }
}

void check_host_processes(const Pod& pod) {
  const auto setting_of = [](const Field& holder) {
    return holder["securityContext"]["windowsOptions"]["hostProcess"];
  };
  const Field of_pod = setting_of(pod.spec);
  bool has_host_process = false;
  bool has_other = false;
  pod.for_each_container([&](const Field& container) {
    const Field own = setting_of(container);
    if (own.is_set() && of_pod.is_set() && own.is_true() != of_pod.is_true())
      own.reject("must equal the pod's");
    (own.is_true() || of_pod.is_true() ? has_host_process : has_other) = true;
  });
  if (!has_host_process) return;
  if (has_other) pod.spec["containers"].reject("must all be host processes if one container is");
  if (!pod.spec["hostNetwork"].is_true()) pod.spec["hostNetwork"].reject("must be true for host processes");
}

}  // namespace kfast::rules::pod
