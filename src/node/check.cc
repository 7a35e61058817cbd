#include "node/check.h"

#include "base/text.h"
#include "node/installed.h"
#include "node/kops.h"
#include "node/kubelet_reader.h"
#include "node/rules.h"
#include "node/swap_limit.h"

namespace kfast::node {
namespace {

bool is_kubelet_configuration(const Object& object) { return object.kind == "KubeletConfiguration"; }

bool configures_kubelet(const Object& object) {
  return is_kubelet_configuration(object) || is_kops_object(object);
}

void add_objects(HostFile file, Manifests& manifests) {
  Batch& batch = manifests.memory.emplace_back(parse_chunk({{file.name, 1, 1}, std::move(file.text)}, {}));
  for (Batch::Remark& remark : batch.remarks) {
    remark.objects_before += manifests.objects.size();
    manifests.remarks.push_back(remark);
  }
  manifests.objects.insert(manifests.objects.end(), batch.objects.begin(), batch.objects.end());
}

// Keeps those that `is_wanted` picks, unless it picks none.
void prefer(std::vector<const Kubelet*>& kubelets, bool (*is_wanted)(const Kubelet*)) {
  if (std::ranges::any_of(kubelets, is_wanted)) std::erase_if(kubelets, std::not_fn(is_wanted));
}

bool expects_swap(const Kubelet* kubelet) {
  return !kubelet->fail_swap_on.flag(true) || kubelet->lets_pods_swap();
}

class NodeCheck {
 public:
  NodeCheck(Manifests manifests, const Target& target) : manifests_(std::move(manifests)), target_(target) {}

  Result<Report> run() {
    if (const Result<> opened = open_host(); !opened) return pass_on(opened);
    if (const Result<> sized = find_sizes(); !sized) return pass_on(sized);
    if (const Result<> found = find_kubelets(); !found) return pass_on(found);
    choose_kubelets();
    for (const Kubelet& kubelet : kubelets_) check_kubelet(kubelet);
    const bool will_swap = target_.swap > 0 || std::ranges::any_of(on_host_, &Kubelet::lets_pods_swap);
    findings_.set_rule(Rule::node_host);
    if (host_) check_host(*host_, will_swap, findings_);
    findings_.set_rule(Rule::node_swap);
    Report report{.swap_tables = swap_tables()};
    report.verdicts = verdicts();
    return report;
  }

 private:
  Result<> open_host() {
    if (target_.root.empty()) return {};
    const Result<Root> root = Root::open(target_.root, findings_);
    if (!root) return fail("--root: {}", root.error().message);
    host_ = read_host(*root, findings_);
    if (std::ranges::none_of(manifests_.objects, configures_kubelet)) add_installed_configuration(*root);
    return {};
  }

  void add_installed_configuration(const Root& root) {
    std::optional<InstalledConfiguration> installed = find_installed_configuration(root, findings_);
    if (!installed) return;
    add_objects(std::move(installed->main), manifests_);
    const std::size_t before = manifests_.objects.size();
    for (HostFile& file : installed->drop_ins) add_objects(std::move(file), manifests_);
    drop_in_count_ = manifests_.objects.size() - before;
  }

  Result<> find_sizes() {
    memory_ = target_.memory || !host_ ? target_.memory : host_->memory;
    swap_ = target_.swap || !host_ ? target_.swap : host_->swap;
    if ((target_.memory || target_.swap) && !(memory_ && swap_)) {
      return fail("--node-memory and --node-swap go together; give --node-{} too",
                  memory_ ? "swap" : "memory");
    }
    return {};
  }

  Result<> find_kubelets() {
    KopsKubelets kops = read_kops(manifests_.objects, target_.minor, findings_);
    kubelets_ = std::move(kops.kubelets);
    if (!target_.instance_group.empty()) {
      std::erase_if(kubelets_, [&](const Kubelet& one) {
        return one.group == nullptr || one.group->name() != target_.instance_group;
      });
      if (kubelets_.empty()) {
        return fail("--instance-group: the input holds no InstanceGroup {} that runs a kubelet",
                    in_quotes(target_.instance_group));
      }
    }
    const int minor = target_.minor.value_or(kops.minor.value_or(kAssumedMinor));
    const std::span<const Object> objects = manifests_.objects;
    for (const Object& object : objects.first(objects.size() - drop_in_count_)) {
      if (is_kubelet_configuration(object))
        kubelets_.push_back(read_kubelet_configuration(object, minor, findings_));
    }
    if (!kubelets_.empty()) {
      for (const Object& object : objects.last(drop_in_count_))
        overlay_drop_in(object, kubelets_.back(), findings_);
      return {};
    }
    kubelets_.push_back({.minor = minor});
    if (host_) {
      findings_.not_checked(Place::in_file(target_.root),
                            "the kubelet's settings, as none were found; its defaults are assumed",
                            "give a KubeletConfiguration or the kops files with -f");
    }
    return {};
  }

  // Decides which kubelets --root describes, and which of those the node's sizes describe.
  void choose_kubelets() {
    for (const Kubelet& kubelet : kubelets_) on_host_.push_back(&kubelet);
    prefer(on_host_, [](const Kubelet* one) { return !one->is_kops || one->group != nullptr; });
    prefer(on_host_, [](const Kubelet* one) { return !one->is_control_plane || one->group != nullptr; });
    sized_ = on_host_;
    prefer(sized_, [](const Kubelet* one) { return !one->is_control_plane; });
    prefer(sized_, expects_swap);
  }

  void check_kubelet(const Kubelet& kubelet) {
    const bool is_on_host = std::ranges::count(on_host_, &kubelet) > 0;
    const bool is_sized = std::ranges::count(sized_, &kubelet) > 0;
    const Node node{.kubelet = kubelet,
                    .host = host_ && is_on_host ? &*host_ : nullptr,
                    .memory = is_sized ? memory_ : std::nullopt,
                    .given_swap = is_sized ? target_.swap : std::nullopt};
    findings_.set_group(kubelet.group);
    for (const auto& [rule, check] : {std::pair(Rule::node_swap, &check_swap_settings),
                                      {Rule::node_cgroups, &check_cgroups},
                                      {Rule::node_eviction, &check_eviction},
                                      {Rule::node_sysctl, &check_tunables}}) {
      findings_.set_rule(rule);
      check(node, findings_);
    }
    findings_.set_group(nullptr);
  }

  [[nodiscard]] SwapPolicy policy_of(const Kubelet& kubelet) const {
    const Gate* pod_resources = kubelet.gate("PodLevelResources");
    const SwapMode assumed = kubelet.minor >= 28 ? SwapMode::limited : SwapMode::capped;
    return {.mode = kubelet.is_assumed() ? assumed : kubelet.swap_mode(),
            .minor = kubelet.minor,
            .heeds_pod_resources = pod_resources == nullptr ? kubelet.minor >= 34 : pod_resources->is_on,
            .is_cgroup_v1 = host_ && host_->cgroup_v1,
            .node_memory = memory_.value_or(0),
            .node_swap = swap_.value_or(0)};
  }

  std::vector<SwapTable> swap_tables() {
    std::vector<Pod> pods;
    for (const Object& object : manifests_.objects) {
      if (std::optional<Pod> pod = read_pod(object, findings_)) pods.push_back(std::move(*pod));
    }
    std::vector<SwapTable> tables;
    if (pods.empty()) return tables;
    if (!memory_ || !swap_) {
      findings_.not_checked({pods[0].object}, "the swap limits of containers, as the node's size is unknown",
                            "give --node-memory and --node-swap");
      return tables;
    }
    for (const Object& object : manifests_.objects) {
      if (!object.is("", "LimitRange")) continue;
      findings_.not_checked({&object},
                            "how the defaults of this LimitRange change the swap limits of containers");
    }
    std::vector<SwapPolicy> policies;
    for (const Kubelet* kubelet : sized_) {
      const SwapPolicy policy = policy_of(*kubelet);
      const auto index = static_cast<std::size_t>(std::ranges::find(policies, policy) - policies.begin());
      if (index == policies.size()) {
        policies.push_back(policy);
        tables.push_back(make_swap_table(pods, policy));
      }
      if (!kubelet->is_assumed()) tables[index].kubelets.push_back(kubelet->name);
    }
    return tables;
  }

  [[nodiscard]] Verdicts verdicts() const {
    Verdicts all{target_.warnings_as_errors};
    all.add_all(manifests_.objects, manifests_.remarks,
                [&](const Object& object, std::vector<Finding>& findings) {
                  for (Finding& finding : findings_.about(&object)) findings.push_back(std::move(finding));
                  return configures_kubelet(object) || has_pod(object);
                });
    if (host_) all.add({target_.root}, findings_.about(nullptr));
    return all;
  }

  Manifests manifests_;
  std::size_t drop_in_count_ = 0;  // They are the last of the objects.
  const Target& target_;
  Findings findings_;
  std::optional<Host> host_;
  std::optional<std::int64_t> memory_;
  std::optional<std::int64_t> swap_;
  std::vector<Kubelet> kubelets_;
  std::vector<const Kubelet*> on_host_;
  std::vector<const Kubelet*> sized_;
};

}  // namespace

Result<Report> check(Manifests manifests, const Target& target) {
  return NodeCheck(std::move(manifests), target).run();
}

}  // namespace kfast::node
