#pragma once

#include "cel/estimate.h"
#include "validate/field.h"

// The server's limits on the estimated cost of a CRD's rules.
namespace kfast::rules::crd {

/// How often a value can occur in one resource.
class Occurrences {
 public:
  /// For the values in a list or map, whose `maxItems` or `maxProperties` is `bound`.
  [[nodiscard]] Occurrences inside(const cel::Type& container, Value bound) const;

  /// Where any list or map around it has no bound, as many as fit into a request.
  [[nodiscard]] cel::Estimate of(const cel::Type& value) const;

 private:
  cel::Estimate product_{1};
  bool is_bounded_ = true;
};

/// For the rules of one version's schema.
class CelBudget {
 public:
  /// A schema that an update leaves alone is held only to the limit for all its rules together.
  CelBudget(const cel::Type& resource, bool is_unchanged)
      : resource_(resource), is_unchanged_(is_unchanged) {}

  /// For a rule or `messageExpression` that stands on a value of the type `self`.
  void charge(const Field& expression, const cel::Type& self, const cel::Estimate& cost);

  void check_total(const Field& schema) const;

 private:
  [[nodiscard]] std::string advice(const cel::Estimate& cost, const cel::Type& self) const;

  const cel::Type& resource_;
  bool is_unchanged_;
  cel::Estimate total_;  // Of the expressions that were not rejected on their own.
  std::string_view costliest_;
  const cel::Type* costliest_self_ = nullptr;
  cel::Estimate costliest_cost_;
};

/// Whether the server finds this version's schema the same as in the live CRD.
bool keeps_its_schema(Value version, Value crd, Value old_crd);

}  // namespace kfast::rules::crd
