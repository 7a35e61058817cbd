// Deprecated labels of nodes, wherever something selects by them.
#include "validate/warnings/common.h"

namespace kfast::rules::warnings {
namespace {

struct OldLabel {
  std::string_view label;
  std::string_view successor;
  Since since{};
};

constexpr OldLabel kOldLabels[] = {
    {"beta.kubernetes.io/arch", "kubernetes.io/arch"},
    {"beta.kubernetes.io/os", "kubernetes.io/os"},
    {"beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"},
    {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"},
    {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
    {"app.kubernetes.io/created-by", "", Since::more_node_labels},
    {"node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane", Since::more_node_labels},
    {"scheduler.alpha.kubernetes.io/preferAvoidPods", "taints", Since::more_node_labels},
};

}  // namespace

void check_node_label(const Field& field, std::string_view label, const Subject& subject) {
  for (const OldLabel& old : kOldLabels) {
    if (old.label != label || !sends(subject, old.since)) continue;
    warn(field, Rule::deprecated_label, fmt::format("the node label {} is deprecated", label),
         old.successor.empty() ? "" : fmt::format("use {}", old.successor));
  }
}

void check_node_labels(const Field& labels, const Subject& subject) {
  for (const auto [label, field] : labels.entries()) check_node_label(field, label, subject);
}

void check_node_label_keys(const Field& requirements, const Subject& subject) {
  for (const Field requirement : requirements.items()) {
    const Field key = requirement["key"];
    check_node_label(key, key.text(), subject);
  }
}

}  // namespace kfast::rules::warnings
