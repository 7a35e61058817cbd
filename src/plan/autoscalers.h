#pragma once

#include <array>
#include <map>
#include <span>

#include "plan/target.h"

namespace kfast {

/// A HorizontalPodAutoscaler, or KEDA's ScaledObject.
bool is_autoscaler(Value object);

/// Which workloads an autoscaler keeps the count of.
class Autoscalers {
 public:
  /// Those of the input, and of `others`, which exist and stay. The input's version of an object counts.
  Autoscalers(const Targets& input, std::span<const Value> others);

  /// As `Kind/name`; empty if it has none.
  [[nodiscard]] std::string_view of(const Target& workload) const;

 private:
  // Kind, namespace and name.
  using Address = std::array<std::string_view, 3>;

  std::map<Address, std::string> by_workload_;
};

}  // namespace kfast
