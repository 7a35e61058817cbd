#include "cluster/client.h"

#include <gtest/gtest.h>

namespace kfast {
namespace {

using namespace std::chrono_literals;

// Holds back the first answer until other traffic comes, as libcurl 7.88 now and then does under load.
class StallingTransport final : public Transport {
 public:
  Task<Response> exchange(const Request& request, const Identity& /*identity*/, bool /*alone*/) override {
    paths.push_back(request.path);
    heard_at_ = now;
    if (paths.size() == 1) co_await has_traffic_.wait();
    has_traffic_.notify_all();
    co_return Response{.status = 200};
  }
  void poll(Clock::duration limit) override { now += limit; }
  void cancel(const std::function<bool(const Request&)>& /*which*/) override {}
  void reconnect() override {}
  [[nodiscard]] bool multiplexes() const override { return true; }
  [[nodiscard]] Clock::duration round_trip() const override { return {}; }
  [[nodiscard]] bool has_heard_since(Clock::time_point time) const override { return heard_at_ >= time; }
  [[nodiscard]] Clock::duration silence() const override { return now - heard_at_; }

  Clock::time_point now = Clock::time_point(1h);
  Scheduler scheduler = Scheduler([this] { return now; });
  std::vector<std::string> paths;

 private:
  Condition has_traffic_ = Condition(scheduler);
  Clock::time_point heard_at_;
};

Clock::duration time_until_answered(const Request& request) {
  StallingTransport transport;
  Counters counters;
  Client client({}, {}, transport.scheduler, counters, {.transport = &transport});
  const Clock::time_point start = transport.now;
  Task<Response> sending = client.send(request);
  for (transport.scheduler.run_ready(); !sending.await_ready(); transport.scheduler.run_ready())
    client.wait_for_events();
  EXPECT_TRUE(sending.await_resume().ok());
  EXPECT_EQ(transport.paths, std::vector<std::string>({request.path, "/version"}));
  return transport.now - start;
}

TEST(Client, ProbesSoonOnlyWhileALargeAnswerIsDue) {
  EXPECT_LT(time_until_answered({.path = "/api/v1/configmaps", .has_large_answer = true}), 500ms);
  EXPECT_GT(time_until_answered({.method = "PATCH", .path = "/api/v1/namespaces/a?dryRun=All"}), 10s);
}

}  // namespace
}  // namespace kfast
