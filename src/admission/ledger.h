#pragma once

#include "admission/chain.h"

namespace kfast::admission {

/// Adds up what the writes of a run take of the quotas, one after another.
class Ledger {
 public:
  explicit Ledger(const Chain& chain) : severity_for_pods_(chain.severity_for_pods()) {}

  /// What the quotas would refuse of this write, or of the Pods and claims that come of it.
  std::vector<Problem> charge(const Charge& charge);

 private:
  Severity severity_for_pods_;
  // Controllers race with the run's later writes, so only the writes alone are certain to be refused.
  QuotaLedger writes_;
  QuotaLedger with_offspring_;
};

}  // namespace kfast::admission
