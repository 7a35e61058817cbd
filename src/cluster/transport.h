#pragma once

#include "base/task.h"
#include "base/time.h"
#include "cluster/http.h"
#include "config/credentials.h"

namespace kfast {

/// Sends requests, each once. Tests put a simulated server in its place.
class Transport {
 public:
  /// For a server that does not multiplex.
  static constexpr std::size_t kMostConnections = 8;

  virtual ~Transport() = default;

  /// `alone` sends it on an HTTP/1.1 connection of its own.
  virtual Task<Response> exchange(const Request& request, const Identity& identity, bool alone) = 0;

  /// Moves data, and makes ready the tasks whose answers are in. Waits at most `limit` for that.
  virtual void poll(Clock::duration limit) = 0;

  /// Ends the requests in flight that `which` picks, as if they had been cut.
  virtual void cancel(const std::function<bool(const Request&)>& which) = 0;

  /// Cuts every request and closes every connection.
  virtual void reconnect() = 0;

  [[nodiscard]] virtual bool multiplexes() const = 0;
  /// What the network alone adds to each request, or less.
  [[nodiscard]] virtual Clock::duration round_trip() const = 0;
  [[nodiscard]] virtual bool has_heard_since(Clock::time_point time) const = 0;
  /// For how long requests have been in flight with nothing to be heard.
  [[nodiscard]] virtual Clock::duration silence() const = 0;
};

}  // namespace kfast
