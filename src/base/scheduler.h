#pragma once

#include <coroutine>
#include <deque>
#include <functional>
#include <map>

#include "base/time.h"

namespace kfast {

/// The tasks that can go on, and those that sleep.
class Scheduler {
 public:
  struct Sleep : std::suspend_always {
    Scheduler* scheduler;
    Clock::time_point until;
    void await_suspend(std::coroutine_handle<> task) const { scheduler->sleeping_.emplace(until, task); }
  };

  using TimeSource = std::function<Clock::time_point()>;

  /// Tests give a clock of their own. Whatever runs in a task takes its time from `now`.
  explicit Scheduler(TimeSource clock = Clock::now) : clock_(std::move(clock)) {}

  [[nodiscard]] Clock::time_point now() const { return clock_(); }
  Sleep sleep(Clock::duration duration) { return {{}, this, now() + duration}; }
  void make_ready(std::coroutine_handle<> task) { ready_.push_back(task); }

  /// Ends every sleep that has begun, so that the sleepers notice that the run is over.
  void wake_sleepers();

  /// Resumes the tasks that are ready or due, and those that they make ready.
  void run_ready();

  /// How long nothing will be due, at most `limit`.
  [[nodiscard]] Clock::duration idle_time(Clock::duration limit) const;

 private:
  TimeSource clock_;
  std::deque<std::coroutine_handle<>> ready_;
  std::multimap<Clock::time_point, std::coroutine_handle<>> sleeping_;
};

/// Lets tasks wait for a change: `while (!holds) co_await condition.wait();`
class Condition {
 public:
  struct Wait : std::suspend_always {
    Condition* condition;
    void await_suspend(std::coroutine_handle<> task) const { condition->waiting_.push_back(task); }
  };

  explicit Condition(Scheduler& scheduler) : scheduler_(scheduler) {}

  Wait wait() { return {{}, this}; }
  /// Wakes the task that has waited longest, and says whether there was one.
  bool notify_one();
  void notify_all();

 private:
  Scheduler& scheduler_;
  std::deque<std::coroutine_handle<>> waiting_;
};

}  // namespace kfast
