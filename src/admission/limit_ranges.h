#pragma once

#include "admission/request.h"
#include "validate/field.h"

namespace kfast::admission {

constexpr GroupKind kLimitRangeKind{"", "LimitRange"};
/// Lists the defaults that a Pod was given.
constexpr std::string_view kLimitRangerAnnotation = "kubernetes.io/limit-ranger";

/// The LimitRanges of a namespace, which concern a new Pod and every write of a claim.
class LimitRanges {
 public:
  /// The settings must outlive it.
  explicit LimitRanges(const Settings& settings) : settings_(settings) {}

  [[nodiscard]] bool empty() const { return settings_.all(kLimitRangeKind).empty(); }

  /// Gives a Pod's containers the default requests and limits that they lack, or returns the very same
  /// value. Among LimitRanges whose defaults differ the server picks by chance; this picks the smallest
  /// amounts with which the Pod is within all bounds.
  Value mutate(Arena& arena, const Request& request, Value object) const;

  /// Also notes a default that was one of several.
  void check(const Request& request, const Field& object) const;

 private:
  const Settings& settings_;
};

}  // namespace kfast::admission
