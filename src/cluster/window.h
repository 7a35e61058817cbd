#pragma once

#include "base/scheduler.h"
#include "base/task.h"

namespace kfast {

/// Limits the requests in flight. It narrows when the server struggles and widens again when it has
/// recovered, so that a shared cluster is not hurt and no request runs out of tries.
class Window {
 public:
  Window(Scheduler& scheduler, std::size_t widest)
      : scheduler_(scheduler), has_room_(scheduler), widest_(widest), width_(widest) {}

  /// First come, first served.
  Task<> enter();
  void leave();

  void succeeded();
  /// A request that was sent at that time met an overloaded server.
  void narrow(Clock::time_point sent);
  /// Lets nothing in for a while, and then one request at a time.
  void pause(Clock::duration duration);
  /// Ends a pause, so that everyone finds out that the run is over.
  void resume() { paused_until_ = {}; }
  void resize(std::size_t width);
  void limit_to(std::size_t widest);

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t widest() const { return widest_; }
  [[nodiscard]] std::size_t in_flight() const { return inside_; }

 private:
  void admit_waiting();

  Scheduler& scheduler_;
  Condition has_room_;
  std::size_t widest_;
  std::size_t width_;
  std::size_t inside_ = 0;
  std::size_t successes_ = 0;
  Clock::time_point narrowed_at_;
  Clock::time_point paused_until_;
};

}  // namespace kfast
