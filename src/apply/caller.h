#pragma once

#include <stop_token>
#include <string>

#include "kfast/apply.h"

namespace kfast {

/// Whom a verb works for: how to reach their cluster, where to report, and when to stop.
struct Caller {
  const Connection& connection;
  const Observer& observer;
  std::stop_token stop;
  bool warnings_as_errors = false;
  std::string kuberc;  ///< Empty for $KUBERC or ~/.kube/kuberc.
};

}  // namespace kfast
