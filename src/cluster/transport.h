#pragma once

#include <list>
#include <memory>
#include <vector>

#include "base/counters.h"
#include "base/scheduler.h"
#include "base/task.h"
#include "cluster/http.h"
#include "config/credentials.h"

namespace kfast {

class Transfer;

/// Sends requests, each once, over one HTTP/2 connection, or a small pool of HTTP/1.1 ones.
class Transport {
 public:
  static constexpr std::size_t kMostConnections = 8;

  Transport(const Settings& settings, std::chrono::milliseconds request_timeout, Scheduler& scheduler,
            Counters& counters);
  ~Transport();

  /// `alone` sends it on an HTTP/1.1 connection of its own.
  Task<Response> exchange(const Request& request, const Identity& identity, bool alone);

  /// Moves data, and makes ready the tasks whose answers are in. Waits at most `patience` for that.
  void poll(Clock::duration patience);

  /// Ends the requests in flight that `which` picks, as if they had been cut.
  void cancel(const std::function<bool(const Request&)>& which);

  /// Cuts every request and closes every connection. libcurl would go on using a dead one.
  void reconnect();

  [[nodiscard]] bool multiplexes() const { return multiplexes_; }
  [[nodiscard]] bool has_heard_since(Clock::time_point time) const { return last_heard_ > time; }
  /// For how long requests have been in flight with nothing to be heard.
  [[nodiscard]] Clock::duration silence() const;

 private:
  struct Flight {
    const Request* request;
    std::unique_ptr<Transfer> transfer;
    bool is_alone;
    Response* response;
    std::coroutine_handle<> task;
  };

  void open_pool();
  bool collect();
  void land(std::list<Flight>::iterator flight, int code);

  const Settings& settings_;
  std::chrono::milliseconds request_timeout_;
  Scheduler& scheduler_;
  Counters& counters_;
  void* pool_ = nullptr;
  std::list<Flight> flights_;
  std::vector<std::unique_ptr<Transfer>> idle_;
  Clock::time_point last_heard_;
  bool multiplexes_ = true;
};

}  // namespace kfast
