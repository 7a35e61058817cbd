#pragma once

#include <string_view>

#include "validate/features.h"
#include "validate/members.h"

// What the files of this folder ask of each other.
namespace kfast::rules::pod {

constexpr std::string_view kMirrorAnnotation = "kubernetes.io/config.mirror";
/// A container's name follows.
constexpr std::string_view kAppArmorAnnotation = "container.apparmor.security.beta.kubernetes.io/";

/// A Pod or a template under check.
struct Pod {
  Pod(const Field& holder, const Subject& subject, bool is_real, Value stateful_claims = {});

  [[nodiscard]] bool has(Feature feature) const { return rules::has(owner, feature); }
  [[nodiscard]] bool has(Gate gate) const { return rules::has(owner, gate); }
  [[nodiscard]] bool keeps(const Field& field, Gate gate) const { return is_kept(field, owner, gate); }
  /// The server completes a Pod in some ways only when it creates one.
  [[nodiscard]] bool is_new_pod() const { return is_pod && !owner.old.exists(); }
  [[nodiscard]] bool has_own_users() const {
    return has("UserNamespacesSupport") && spec["hostUsers"].is_set() && !spec["hostUsers"].is_true();
  }
  template <class Visit>
  void for_each_container(const Visit& visit) const {
    for (const Field container : spec["initContainers"].items()) visit(container);
    for (const Field container : spec["containers"].items()) visit(container);
  }

  const Subject& owner;
  Field metadata;
  Field spec;
  /// A Pod gets more defaults than a template, and a few more rules.
  bool is_pod;
  ItemIndex volumes;
  ItemIndex claim_templates;
  ItemIndex resource_claims;
};

/// One container of a pod.
struct Container {
  Field field;
  const Pod& pod;
  bool is_init = false;
};

// The fields of a pod spec. Each is set.
void check_containers(const Field& containers, const Pod& pod);
void check_init_containers(const Field& containers, const Pod& pod);
void check_volumes(const Field& volumes, const Pod& pod);
void check_affinity(const Field& affinity, const Pod& pod);
void check_spread(const Field& constraints, const Pod& pod);
void check_pod_security(const Field& context, const Pod& pod);
void check_os(const Field& os, const Pod& pod);
void check_dns_config(const Field& config, const Pod& pod);
void check_host_aliases(const Field& aliases, const Pod& pod);
void check_pod_resources(const Field& resources, const Pod& pod);
void check_resource_claims(const Field& claims, const Pod& pod);

// The fields of a container. Each is set.
void check_env(const Field& variables, const Container& container);
void check_env_from(const Field& sources, const Container& container);
void check_ports(const Field& ports, const Container& container);
void check_resources(const Field& resources, const Container& container);
void check_resize_policy(const Field& policies, const Container& container);
void check_mounts(const Field& mounts, const Container& container);
void check_devices(const Field& devices, const Container& container);
void check_liveness_probe(const Field& probe, const Container& container);
void check_readiness_probe(const Field& probe, const Container& container);
void check_restart_policy(const Field& policy, const Container& container);
void check_restart_rules(const Field& rules, const Container& container);
void check_lifecycle(const Field& lifecycle, const Container& container);
void check_container_security(const Field& context, const Container& container);

// The sources of volumes that make files of objects or of the pod's fields.
void check_key_files(const Field& source, const Pod& pod);
void check_downward_files(const Field& source, const Pod& pod);
void check_projected_files(const Field& source, const Pod& pod);

/// The annotations that the server reads.
void check_pod_annotations(const Pod& pod);

/// Containers that run at the same time may not ask for the same port of the host.
void check_host_ports(const Field& containers, const Pod& pod, bool run_together);

void check_windows_options(const Field& options);
void check_host_processes(const Pod& pod);

// What env and the downwardAPI volume share.
void check_field_reference(const Field& reference, bool is_in_volume);
void check_resource_reference(const Field& reference, bool is_in_volume);

}  // namespace kfast::rules::pod
