#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

namespace kfast::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP ask the run to stop, and one more ends the process.
/// Create it before any other thread.
class Interruption {
 public:
  Interruption();
  ~Interruption();

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }
  /// The first signal's number, or 0.
  [[nodiscard]] int signal() const { return signal_; }

 private:
  void listen();

  std::stop_source stop_;
  std::atomic<int> signal_ = 0;
  std::thread listener_;
};

}  // namespace kfast::cli
