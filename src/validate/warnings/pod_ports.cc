// The containers of a pod share one network, so their ports can clash.
#include <map>
#include <vector>

#include "validate/comparisons.h"
#include "validate/warnings/common.h"
#include "validate/warnings/pod.h"

namespace kfast::rules::warnings {
namespace {

struct PodPort {
  Value container;
  std::size_t index;
  std::string_view host_ip;
  std::int64_t host_port;
};

Identity number_and_protocol(const Field& port) {
  return {{port["protocol"].text_or("TCP")}, port["containerPort"].integer()};
}

std::int64_t host_port_of(const Field& port, const PodParts& pod) {
  const std::int64_t stated = port["hostPort"].integer();
  return stated == 0 && pod.is_pod && pod.spec["hostNetwork"].is_true() ? port["containerPort"].integer()
                                                                        : stated;
}

// For two of one number and protocol. Empty if they can stand side by side.
std::string_view clash_between(const PodPort& one, const PodPort& other) {
  if (one.host_ip == other.host_ip && one.host_port == other.host_port) return "repeats";
  if (one.host_port == 0 || other.host_port == 0) return "has the number and protocol of";
  if (one.host_port == other.host_port && one.host_ip.empty() != other.host_ip.empty())
    return "differs only by a missing hostIP from";
  return {};
}

void warn_of_clashes(const PodParts& pod) {
  std::map<Identity, std::vector<PodPort>> earlier;
  for_each_container(pod.spec, [&](const Field& container) {
    std::size_t index = 0;
    for (const Field field : container["ports"].items()) {
      const PodPort port{container.value(), index++, field["hostIP"].text(), host_port_of(field, pod)};
      std::vector<PodPort>& others = earlier[number_and_protocol(field)];
      for (const PodPort& other : others) {
        const std::string_view clash = clash_between(port, other);
        if (clash.empty()) continue;
        warn(field, Rule::duplicate_port,
             fmt::format("{} ports[{}] of container {}", clash, other.index,
                         in_quotes(other.container["name"].text())));
      }
      if (others.size() < kMostCompared) others.push_back(port);
    }
  });
}

}  // namespace

void check_pod_ports(const PodParts& pod) {
  SeenIdentities numbers;
  SeenIdentities names;
  bool repeats_number = false;
  for_each_container(pod.spec, [&](const Field& container) {
    for (const Field port : container["ports"].items()) {
      if (!numbers.is_new(number_and_protocol(port))) repeats_number = true;
      if (!port["hostIP"].is_empty() && host_port_of(port, pod) == 0)
        warn(port, Rule::ignored_field, "has a hostIP, which has no effect without a hostPort");
      const std::string_view name = port["name"].text();
      if (name.empty() || names.is_new({{name}}) || !sends(pod.owner, Since::repeated_port_names)) continue;
      warn(port, Rule::duplicate_port,
           fmt::format("an earlier port is named {} too, and Services will take that one", in_quotes(name)));
    }
  });
  if (repeats_number) warn_of_clashes(pod);
}

}  // namespace kfast::rules::warnings
