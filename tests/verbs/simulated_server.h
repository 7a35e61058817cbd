#pragma once

#include <deque>
#include <random>

#include "cluster/transport.h"
#include "verbs/simulated_store.h"

namespace kfast {

/// An API server and its network on a clock of their own, for orders of events that a real one cannot be made
/// to show. With no `Weather` it answers at once, in order, and its caches never lag.
class SimulatedServer final : public Transport {
 public:
  struct Weather {
    Clock::duration longest_delay{};  ///< Each way.
    int percent_throttled = 0;
    int percent_lost = 0;  ///< Half on the way there, half on the way back.
    int percent_quota_conflicts = 0;
    Clock::duration cache_lag{};  ///< Of bindings and LimitRanges.
    Clock::duration crd_lag{};    ///< For each CRD, one after the other.
    Clock::duration
        injector_time{};       ///< For each new ConfigMap, one at a time. After a second it is skipped.
    Clock::duration outage{};  ///< Of a webhook for ConfigMaps, from the first write of one.
  };

  /// Someone else's write to the object at a path, which comes just ahead of ours.
  struct Rival {
    std::function<void()> write;
    bool keeps_writing = false;
  };

  SimulatedServer(const Weather& weather, std::uint32_t seed) : weather_(weather), random_(seed) {}

  [[nodiscard]] Clock::time_point now() const { return now_; }

  Task<Response> exchange(const Request& request, const Identity& identity, bool alone) override;
  void poll(Clock::duration limit) override;
  void cancel(const std::function<bool(const Request&)>& /*which*/) override {}
  void reconnect() override {}
  [[nodiscard]] bool multiplexes() const override { return true; }
  [[nodiscard]] Clock::duration round_trip() const override { return {}; }
  [[nodiscard]] bool has_heard_since(Clock::time_point /*time*/) const override { return true; }
  [[nodiscard]] Clock::duration silence() const override { return {}; }

  SimulatedStore store;
  std::map<std::string, Rival> rivals;
  bool secrets_need_binding = false;
  std::size_t most_in_flight = 0;

 private:
  Task<> pass(Clock::duration duration);
  Clock::duration random_delay();
  bool happens(int percent) { return static_cast<int>(random_() % 100) < percent; }
  Task<Response> admit_and_serve(const Request& request, const std::string& path, Value body);
  [[nodiscard]] std::optional<Response> refusal_of(const Request& request, const std::string& path);
  [[nodiscard]] bool has_arrived(const std::string& what) const;
  void note_creation(const std::string& path, Value object);

  Weather weather_;
  std::mt19937 random_;
  Clock::time_point now_ = Clock::time_point(std::chrono::hours(1));
  std::multimap<Clock::time_point, std::coroutine_handle<>> due_;
  std::size_t in_flight_ = 0;
  std::map<std::string, Clock::time_point> arrives_at_;
  std::deque<std::pair<Clock::time_point, std::string>> establishing_;  // CRDs, by their paths.
  Clock::time_point crds_done_at_;
  Clock::time_point injector_free_at_;
  std::optional<Clock::time_point> outage_ends_at_;
};

}  // namespace kfast
