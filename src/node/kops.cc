#include "node/kops.h"

#include "base/text.h"
#include "node/kubelet_reader.h"
#include "schema/release.h"

namespace kfast::node {
namespace {

struct KopsCluster {
  const Object* object = nullptr;
  Kubelet workers;
  Kubelet control_plane;
  bool has_workers = false;
  bool has_control_plane = false;
};

std::optional<int> minor_of_cluster(const Setting& version, Findings& findings) {
  if (!version.holds(Value::Type::string, findings) || version.text().empty()) return std::nullopt;
  // It may be the URL of a release.
  std::string_view text = version.text().substr(0, version.text().find_last_not_of('/') + 1);
  text.remove_prefix(text.rfind('/') + 1);
  const Result<int> minor = parse_minor_version(text);
  if (minor && *minor >= kFirstSwapMinor) return *minor;
  findings.add(Severity::error, version.place,
               fmt::format("{} is not a Kubernetes version from 1.{} on, so the rules of 1.{} are used",
                           in_quotes(text), kFirstSwapMinor, kAssumedMinor),
               "correct it, or give --kubernetes-version");
  return std::nullopt;
}

Sysctls read_sysctl_parameters(const Setting& list, Findings& findings) {
  Sysctls sysctls;
  if (!list.holds(Value::Type::list, findings)) return sysctls;
  for (std::size_t i = 0; i < list.value.size(); ++i) {
    const Setting item = list.at(i);
    if (!contains(item.text(), "=")) {
      findings.add(Severity::error, item.place,
                   "kops will refuse a parameter that is not a string with = in it",
                   "write it as in vm.swappiness=60");
      continue;
    }
    // kops copies the text into a file, where it may make several lines.
    const HostFile text{"", std::string(item.text())};
    for (const HostFile::Line& line : text.lines()) {
      if (std::optional<Sysctl> sysctl = parse_sysctl(line.text, item.place)) {
        sysctls.push_back(std::move(*sysctl));
      } else {
        findings.add(Severity::error, item.place, "this is not an assignment, so the node will skip it",
                     "write it as in vm.swappiness=60");
      }
    }
  }
  return sysctls;
}

Kubelet read_cluster_kubelet(const Setting& fields, int minor, Findings& findings) {
  Kubelet kubelet{.name = fmt::format("Cluster/{}", fields.place.object->name()),
                  .minor = minor,
                  .home = fields,
                  .is_kops = true};
  overlay_settings(fields, kubelet, findings);
  if (const Setting behavior = kubelet.swap_behavior;
      !is_one_of(behavior.text(), {"", "LimitedSwap", "UnlimitedSwap"})) {
    findings.add(
        Severity::error, behavior.place,
        fmt::format("kops will refuse {}: in a Cluster it takes only LimitedSwap and UnlimitedSwap",
                    in_quotes(behavior.text())),
        minor >= 30 ? "write LimitedSwap, or leave the field out, which means NoSwap" : "write LimitedSwap");
    kubelet.swap_behavior = {};
  }
  if (!is_one_of(kubelet.cgroup_root.text(), {"", "/"})) {
    findings.add(Severity::warning, kubelet.cgroup_root.place, "kops will replace this with /",
                 "remove it, or set it in an InstanceGroup");
  }
  kubelet.cgroup_root = {fields["cgroupRoot"].place, Value::of_string("/")};
  return kubelet;
}

KopsCluster read_cluster(const Object& object, std::optional<int> chosen_minor, Findings& findings) {
  const Setting spec = Setting::root_of(object)["spec"];
  spec.holds(Value::Type::map, findings);
  if (!chosen_minor) chosen_minor = minor_of_cluster(spec["kubernetesVersion"], findings);
  const int minor = chosen_minor.value_or(kAssumedMinor);
  std::string_view control_plane_key = "masterKubelet";
  std::string_view other_key = "controlPlaneKubelet";
  if (object.api_version.ends_with("v1alpha3")) std::swap(control_plane_key, other_key);
  if (spec[other_key].is_set()) {
    findings.add(Severity::error, spec[other_key].place,
                 "this apiVersion has no such field, so it will have no effect on the node",
                 fmt::format("the field is {}", control_plane_key));
  }
  KopsCluster cluster{&object, read_cluster_kubelet(spec["kubelet"], minor, findings),
                      read_cluster_kubelet(spec[control_plane_key], minor, findings)};
  cluster.control_plane.is_control_plane = true;
  cluster.workers.kops_sysctls = cluster.control_plane.kops_sysctls =
      read_sysctl_parameters(spec["sysctlParameters"], findings);
  return cluster;
}

KopsCluster* cluster_of(const Object& group, std::vector<KopsCluster>& clusters) {
  const std::string_view name = group.root["metadata"]["labels"]["kops.k8s.io/cluster"].text();
  if (name.empty()) return clusters.size() == 1 ? clusters.data() : nullptr;
  const auto found =
      std::ranges::find_if(clusters, [&](const KopsCluster& one) { return one.object->name() == name; });
  return found == clusters.end() ? nullptr : &*found;
}

// The Cluster's lines come later in the file that kops writes, which few people expect.
void report_overruled_sysctls(const Sysctls& of_group, const Sysctls& of_cluster, Findings& findings) {
  std::map<std::string_view, const Sysctl*> winners;
  for (const Sysctl& sysctl : of_cluster) winners[sysctl.key] = &sysctl;
  for (const Sysctl& own : of_group) {
    const auto winner = winners.find(own.key);
    if (winner == winners.end() || winner->second->value == own.value) continue;
    findings.add(Severity::warning, own.place,
                 fmt::format("this will have no effect, as the Cluster's value at {} is applied after it",
                             winner->second->place.where()),
                 "move the Cluster's line into the groups that need it");
  }
}

std::optional<Kubelet> read_group(const Object& group, KopsCluster* cluster, int minor, Findings& findings) {
  const Setting spec = Setting::root_of(group)["spec"];
  spec.holds(Value::Type::map, findings);
  const std::string role = to_lower(spec["role"].text());
  if (role == "bastion") return std::nullopt;
  const bool is_control_plane = is_one_of(role, {"master", "controlplane", "control-plane"});
  Kubelet kubelet{.minor = minor, .is_kops = true, .is_control_plane = is_control_plane};
  if (cluster == nullptr) {
    findings.not_checked({&group},
                         "what this group inherits, as the input holds no Cluster that it belongs to",
                         "add the Cluster that its label kops.k8s.io/cluster names");
    kubelet.cgroup_root = {spec["kubelet"]["cgroupRoot"].place, Value::of_string("/")};
  } else {
    kubelet = is_control_plane ? cluster->control_plane : cluster->workers;
    (is_control_plane ? cluster->has_control_plane : cluster->has_workers) = true;
  }
  kubelet.name = fmt::format("InstanceGroup/{}", group.name());
  kubelet.group = &group;
  kubelet.home = spec["kubelet"];
  overlay_settings(kubelet.home, kubelet, findings);
  const Sysctls own = read_sysctl_parameters(spec["sysctlParameters"], findings);
  report_overruled_sysctls(own, kubelet.kops_sysctls, findings);
  kubelet.kops_sysctls.insert(kubelet.kops_sysctls.begin(), own.begin(), own.end());
  return kubelet;
}

}  // namespace

bool is_kops_object(const Object& object) {
  return is_one_of(object.group(), {"kops.k8s.io", "kops"}) &&
         is_one_of(object.kind, {"Cluster", "InstanceGroup"});
}

KopsKubelets read_kops(std::span<const Object> objects, std::optional<int> chosen_minor, Findings& findings) {
  std::vector<KopsCluster> clusters;
  for (const Object& object : objects) {
    if (is_kops_object(object) && object.kind == "Cluster")
      clusters.push_back(read_cluster(object, chosen_minor, findings));
  }
  KopsKubelets result;
  if (!clusters.empty()) result.minor = clusters[0].workers.minor;
  for (const Object& object : objects) {
    if (!is_kops_object(object) || object.kind != "InstanceGroup") continue;
    std::optional<Kubelet> kubelet =
        read_group(object, cluster_of(object, clusters), chosen_minor.value_or(kAssumedMinor), findings);
    if (kubelet) result.kubelets.push_back(std::move(*kubelet));
  }
  for (const KopsCluster& cluster : clusters) {
    if (!cluster.has_workers) result.kubelets.push_back(cluster.workers);
    if (!cluster.has_control_plane) result.kubelets.push_back(cluster.control_plane);
  }
  return result;
}

}  // namespace kfast::node
