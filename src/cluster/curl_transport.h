#pragma once

#include <list>
#include <memory>
#include <vector>

#include "base/counters.h"
#include "base/scheduler.h"
#include "cluster/transport.h"

namespace kfast {

class Transfer;

/// Uses one HTTP/2 connection, or a small pool of HTTP/1.1 ones.
class CurlTransport final : public Transport {
 public:
  CurlTransport(const Settings& settings, std::chrono::milliseconds request_timeout, Scheduler& scheduler,
                Counters& counters);
  ~CurlTransport() override;

  Task<Response> exchange(const Request& request, const Identity& identity, bool alone) override;
  void poll(Clock::duration limit) override;
  void cancel(const std::function<bool(const Request&)>& which) override;
  void reconnect() override;

  [[nodiscard]] bool multiplexes() const override { return multiplexes_; }
  [[nodiscard]] Clock::duration round_trip() const override {
    return round_trip_.value_or(Clock::duration());
  }
  [[nodiscard]] bool has_heard_since(Clock::time_point time) const override { return last_heard_ > time; }
  [[nodiscard]] Clock::duration silence() const override;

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
  std::optional<Clock::duration> round_trip_;  // The quickest TCP handshake.
  bool multiplexes_ = true;
};

}  // namespace kfast
