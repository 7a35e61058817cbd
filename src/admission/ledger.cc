#include "admission/ledger.h"

namespace kfast::admission {

std::vector<Problem> Ledger::charge(const Charge& charge) {
  if (std::optional<Problem> refusal = writes_.charge(charge.own)) {
    allow_for_repair({&*refusal, 1}, charge.own_doubt);
    return {std::move(*refusal)};
  }
  std::optional<Problem> excess = with_offspring_.charge(charge.own);
  if (excess) {
    excess->message = "together with the Pods of the workloads before it: " + excess->message;
  } else if ((excess = with_offspring_.charge(charge.of_offspring))) {
    excess->message = "not all of its Pods will be made: " + excess->message;
    allow_for_repair({&*excess, 1}, charge.offspring_doubt);
  } else {
    return {};
  }
  excess->severity = std::min(excess->severity, severity_for_pods_);
  return {std::move(*excess)};
}

}  // namespace kfast::admission
