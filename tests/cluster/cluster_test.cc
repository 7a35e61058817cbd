#include <gtest/gtest.h>

#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "cluster/disk_cache.h"
#include "cluster/refusal.h"
#include "cluster/window.h"
#include "value/edit.h"
#include "value/json_writer.h"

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
  EXPECT_EQ(refusal.field, "spec.tpye");
  EXPECT_EQ(Refusal::of({.status = 502, .body = "<html>Bearer x</html>"}).message, "the server answered 502");
}

Refusal refusal_saying(int status, std::string_view message) {
  Arena arena;
  return Refusal::of(
      {.status = status,
       .body = to_json(MapBuilder().add("kind", "Status").add("message", message).build(arena))});
}

TEST(Refusal, WebhookCannotPassForTheServer) {
  for (const int status : {400, 401, 403, 404, 409, 422, 500}) {
    const Refusal refusal = refusal_saying(
        status, R"(admission webhook "a.example.com" denied the request: exceeded quota, hunter2)");
    EXPECT_EQ(refusal.kind, Refusal::Kind::denied);
    EXPECT_EQ(refusal.message_about_secret(),
              "\"a.example.com\" denied the request; its reason is not shown, since it may quote the Secret");
  }
}

TEST(Refusal, QuotedValueDoesNotDecideTheKind) {
  const Refusal refusal =
      refusal_saying(422, R"(Secret "a" is invalid: type: Invalid value: "immutable": too short)");
  EXPECT_EQ(refusal.kind, Refusal::Kind::invalid);
  EXPECT_EQ(refusal.message_about_secret(), R"(Secret "a" is invalid: type: Invalid value: ...: too short)");
}

TEST(Refusal, TellsWhatIsMissing) {
  EXPECT_EQ(refusal_saying(404, R"(namespaces "shop" not found)").kind, Refusal::Kind::missing_namespace);
  EXPECT_EQ(refusal_saying(404, R"(secrets "a" not found)").kind, Refusal::Kind::not_found);
  EXPECT_EQ(Refusal::of({.status = 404, .body = "404 page not found"}).kind, Refusal::Kind::not_served);
  EXPECT_EQ(
      refusal_saying(403, R"(pods "a" is forbidden: no PriorityClass with name high was found)").missing,
      "high");
}

TEST(ServerWarning, AboutASecretIsShownOnlyIfItIsTheServersOwn) {
  EXPECT_EQ(ServerWarning::of(R"(unknown field "tpye")", true).field, "tpye");
  for (const std::string_view text : {"weak: hunter2", R"(unknown field "a" in "hunter2")", "tls: hunter2"}) {
    EXPECT_FALSE(contains(ServerWarning::of(text, true).message, "hunter2"));
    EXPECT_EQ(ServerWarning::of(text, false).message, text);
  }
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
