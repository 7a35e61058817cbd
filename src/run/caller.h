#pragma once

#include <stop_token>
#include <string>

#include "base/scheduler.h"
#include "kfast/apply.h"

namespace kfast {

class Transport;

/// Whom a verb works for: how to reach their cluster, where to report, and when to stop.
struct Caller {
  const Connection& connection;
  const Observer& observer;
  std::stop_token stop;
  bool warnings_as_errors = false;
  std::string kuberc;  ///< What `--kuberc` gave, or empty.

  // Tests put a simulation in place of these.
  Scheduler::TimeSource clock = Clock::now;
  Transport* transport = nullptr;
};

}  // namespace kfast
