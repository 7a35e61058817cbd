#include "base/scheduler.h"

#include <algorithm>

namespace kfast {

void Scheduler::wake_sleepers() {
  for (const auto& [until, task] : sleeping_) ready_.push_back(task);
  sleeping_.clear();
}

void Scheduler::run_ready() {
  const Clock::time_point start = now();
  while (!sleeping_.empty() && sleeping_.begin()->first <= start)
    ready_.push_back(sleeping_.extract(sleeping_.begin()).mapped());
  while (!ready_.empty()) {
    const std::coroutine_handle<> task = ready_.front();
    ready_.pop_front();
    task.resume();
  }
}

Clock::duration Scheduler::idle_time(Clock::duration limit) const {
  if (!ready_.empty()) return {};
  return sleeping_.empty() ? limit : std::clamp(sleeping_.begin()->first - now(), {}, limit);
}

bool Condition::notify_one() {
  if (waiting_.empty()) return false;
  scheduler_.make_ready(waiting_.front());
  waiting_.pop_front();
  return true;
}

void Condition::notify_all() {
  while (notify_one()) {
  }
}

}  // namespace kfast
