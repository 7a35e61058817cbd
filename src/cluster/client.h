#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "base/counters.h"
#include "cluster/transport.h"
#include "cluster/window.h"

namespace kfast {

/// How one request has fared so far. A caller that sends a write again after reading keeps it, so that
/// the tries stay bounded.
struct Tries {
  int total = 0;
  int in_vain = 0;  ///< In a row, while no other request got through either.
  std::size_t successes_seen = 0;
  bool goes_alone = false;
};

/// The way to the API server: credentials, and the limit on requests in flight. It sends a request again
/// after a fault that says nothing about the request, such as a cut connection or an overloaded server.
class Client {
 public:
  struct Hooks {
    std::function<void(const std::string&)> log;
    /// Gets the warnings that come with reads. Those of writes are in their responses.
    std::function<void(const std::string&)> warn;
    std::stop_token stop;
    bool stdin_is_free = true;
    /// In place of libcurl, for tests.
    Transport* transport = nullptr;
  };

  Client(Settings settings, const Connection& connection, Scheduler& scheduler, Counters& counters,
         Hooks hooks);

  /// For a repeatable request.
  Task<Response> send(Request request);
  Task<Response> send(Request request, Tries& tries);

  /// Ends early when the run does.
  Task<> sleep(Clock::duration duration);

  /// One turn of the event loop, once every task that was ready has run.
  void wait_for_events();

  /// After that time writes wait, retries included, until it is moved.
  void allow_writes_until(Clock::time_point time) { writes_allowed_until_ = time; }

  /// Ends the run: every request from now on is abandoned.
  void give_up(Error error);
  /// Why the run cannot go on, once it cannot.
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }
  [[nodiscard]] std::size_t concurrency() const { return concurrency_; }
  /// How many requests can be in flight at best, which a server without HTTP/2 lowers.
  [[nodiscard]] std::size_t capacity() const { return window_.widest(); }
  [[nodiscard]] const Settings& settings() const { return settings_; }

 private:
  [[nodiscard]] bool refuses(const Request& request) const {
    return failure_ && !(is_interrupted_ && request.must_finish);
  }
  [[nodiscard]] bool holds_back(const Request& request) const {
    return request.method != "GET" && !failure_ && scheduler_.now() > writes_allowed_until_;
  }
  Task<> wait_for_lock(const Request& request);
  Task<Response> attempt(const Request& request, bool alone, std::shared_ptr<const Identity>& identity);
  Task<Response> exchange(const Request& request, bool alone, std::shared_ptr<const Identity>& identity);
  std::optional<Clock::duration> delay_before_retry(Request& request, Response& response,
                                                    const Identity& identity, Clock::time_point sent,
                                                    Tries& tries);
  std::optional<Clock::duration> after_lost_contact(const Request& request, const Response& response,
                                                    Clock::time_point sent, Tries& tries);
  std::optional<Clock::duration> after_overload(const Request& request, const Response& response,
                                                Clock::time_point sent, Tries& tries);
  std::optional<Clock::duration> after_redirect(Request& request, Response& response, Tries& tries) const;
  bool may_try_again(const Request& request, Tries& tries, int most_in_vain);
  Task<> probe();
  void watch_over_run();

  Settings settings_;
  Scheduler& scheduler_;
  Counters& counters_;
  Hooks hooks_;
  std::size_t concurrency_;
  Credentials credentials_;
  std::unique_ptr<Transport> own_transport_;
  Transport& transport_;
  Window window_;
  std::optional<Task<>> probe_;
  std::optional<Error> failure_;
  bool is_interrupted_ = false;
  Clock::time_point failed_at_;
  Clock::time_point writes_allowed_until_ = Clock::time_point::max();
  bool has_answered_ = false;
  std::optional<Clock::time_point> troubled_since_;
  int readiness_checks_left_ = 0;
  std::size_t large_answers_due_ = 0;
  int early_probes_ = 0;  // Since the last large answer came.
  std::size_t reads_done_ = 0;
  std::size_t writes_done_ = 0;
};

}  // namespace kfast
