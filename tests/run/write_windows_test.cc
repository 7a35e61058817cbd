#include "run/write_windows.h"

#include <gtest/gtest.h>

#include <deque>

namespace kfast {
namespace {

using namespace std::chrono_literals;

struct Load {
  Clock::duration slowest{};
  std::size_t last_width = 0;
};

// Keeps a window full of writes, in front of a webhook that takes this long over each.
Load drive(Clock::duration service_time, bool is_serial) {
  struct Write {
    Clock::time_point sent;
    Clock::time_point answered;
    std::size_t company;
  };
  std::deque<Write> in_flight;
  Load load{.last_width = 1};
  Clock::time_point now;
  for (int answers = 0; answers < 2500; ++answers) {
    while (in_flight.size() < load.last_width) {
      const Clock::time_point start = is_serial && !in_flight.empty() ? in_flight.back().answered : now;
      in_flight.push_back({now, start + service_time, in_flight.size() + 1});
    }
    const Write write = in_flight.front();
    in_flight.pop_front();
    now = write.answered;
    load.slowest = std::max(load.slowest, now - write.sent);
    load.last_width =
        std::min<std::size_t>(width_after_write(load.last_width, write.company, now - write.sent), 64);
  }
  return load;
}

TEST(WriteWindow, NeverOverrunsAWebhookThatServesOneAtATime) {
  for (auto time = 1ms; time < 1000ms; time += 3ms) EXPECT_LT(drive(time, true).slowest, 1s) << time.count();
}

TEST(WriteWindow, OpensFullyWhereWritesDoNotHoldEachOtherUp) {
  for (const auto time : {1ms, 30ms, 100ms, 390ms})
    EXPECT_EQ(drive(time, false).last_width, 64U) << time.count();
}

TEST(WriteWindow, OneQuickAnswerOpensItOnlyIfTheWriteWentAlone) {
  EXPECT_EQ(width_after_write(1, 1, 2ms), 100U);
  EXPECT_EQ(width_after_write(8, 8, 2ms), 9U);
}

TEST(WriteWindow, NarrowsWhenWritesSlowDown) {
  EXPECT_EQ(width_after_write(64, 64, 1600ms), 16U);
  EXPECT_EQ(width_after_write(64, 2, 5s), 1U);
  EXPECT_EQ(width_after_write(5, 5, 450ms), 5U);
}

}  // namespace
}  // namespace kfast
