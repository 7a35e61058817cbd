#include <gtest/gtest.h>

#include <filesystem>

#include "base/files.h"
#include "cluster/disk_cache.h"
#include "cluster/status.h"
#include "cluster/window.h"

namespace kfast {
namespace {

TEST(DiskCache, EvictsTheLeastRecentlyUsed) {
  const TemporaryFolder folder = TemporaryFolder::create("cache-").value();
  const DiskCache cache(folder.path(), 2500);
  const auto let_time_pass = [&] {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      last_write_time(entry.path(), entry.last_write_time() - std::chrono::hours(1));
    }
  };
  for (const char* key : {"used", "unused"}) {
    cache.store(key, std::string(1000, 'x'));
    let_time_pass();
  }
  EXPECT_TRUE(cache.find("used"));
  cache.store("new", std::string(1000, 'z'));
  EXPECT_FALSE(cache.find("unused"));
  EXPECT_TRUE(cache.find("used"));
  EXPECT_EQ(cache.find("new"), std::string(1000, 'z'));
}

TEST(Refusal, DropsLongQuotedValuesAndFindsTheField) {
  const std::string message = R"(patch: Invalid value: \"{\\\"a\\\": )" + std::string(200, 'x') +
                              R"(}\": unknown field \"spec.tpye\")";
  const Refusal refusal =
      Refusal::of({.status = 422, .body = R"({"kind":"Status","message":")" + message + "\"}"});
  EXPECT_EQ(refusal.message, "patch: Invalid value: ...: unknown field \"spec.tpye\"");
  EXPECT_EQ(refusal.field(), "spec.tpye");
  EXPECT_EQ(Refusal::of({.status = 502, .body = "<html>Bearer x</html>"}).message, "the server answered 502");
}

TEST(Window, AdmitsInOrderAndNarrows) {
  Scheduler scheduler;
  Window window(scheduler, 2);
  const Task<> first = window.enter();
  const Task<> second = window.enter();
  const Task<> third = window.enter();
  window.narrow(Clock::now());
  window.leave();
  scheduler.run_ready();
  EXPECT_TRUE(first.await_ready() && second.await_ready() && !third.await_ready());
  window.leave();
  scheduler.run_ready();
  EXPECT_TRUE(third.await_ready());
}

}  // namespace
}  // namespace kfast
