#include "run/retry_policy.h"

#include <gtest/gtest.h>

namespace kfast {
namespace {

using namespace std::chrono_literals;
using enum Decision::Step;
using Cause = Refusal::Kind;

class RetryPolicy : public testing::Test {
 protected:
  Decision::Step step(Cause cause, int status = 0) {
    return decide({cause, status}, history, situation).step;
  }

  const Clock::time_point now = Clock::time_point(1h);
  History history{.operation = Operation::patch, .tried_at = now};
  Situation situation{.now = now};
};

TEST_F(RetryPolicy, StalePlanIsMadeAgainABoundedNumberOfTimes) {
  EXPECT_EQ(step(Cause::conflict, 409), plan_again);
  EXPECT_EQ(step(Cause::not_found, 404), plan_again);
  history.operation = Operation::create;
  EXPECT_EQ(step(Cause::already_exists, 409), plan_again);
  history.conflicts = 12;
  EXPECT_EQ(step(Cause::conflict, 409), fail);
  EXPECT_EQ(step(Cause::unanswered), plan_again);
}

TEST_F(RetryPolicy, WritersWhoCollidedPauseForDifferentTimes) {
  history.conflicts = 3;
  const Clock::duration first = decide({Cause::conflict}, history, situation).delay;
  situation.jitter = 1;
  EXPECT_NE(decide({Cause::conflict}, history, situation).delay, first);
}

TEST_F(RetryPolicy, WebhookGetsThirtySecondsWhateverTheRequest) {
  for (const Operation operation :
       {Operation::read, Operation::create, Operation::remove, Operation::other}) {
    history.operation = operation;
    situation.webhook_down_since = now - 29s;
    EXPECT_EQ(step(Cause::webhook_down, 500), wait);
    situation.webhook_down_since = now - 30s;
    EXPECT_EQ(step(Cause::webhook_down, 500), fail);
  }
}

TEST_F(RetryPolicy, NothingWaitsPastTheDeadlineOrTheEndOfTheRun) {
  EXPECT_EQ(step(Cause::abandoned), fail);
  situation.webhook_down_since = situation.deadline = now;
  EXPECT_EQ(step(Cause::webhook_down, 500), fail);
}

TEST_F(RetryPolicy, NewKindIsAwaitedWhileCrdsProgress) {
  history.operation = Operation::create;
  EXPECT_EQ(step(Cause::not_served, 404), fail);
  situation.crd_progress_at = now - 14s;
  EXPECT_EQ(step(Cause::not_served, 404), wait);
  EXPECT_EQ(step(Cause::missing_namespace, 404), fail);
  situation.crd_progress_at = now - 15s;
  EXPECT_EQ(step(Cause::not_served, 404), fail);
}

TEST_F(RetryPolicy, ChangedSchemaGetsAMomentBeforeAnythingIsReplaced) {
  situation.may_replace = true;
  situation.schema_changed_at = now - 1s;
  EXPECT_EQ(step(Cause::invalid, 422), wait);
  situation.schema_changed_at = now - kCacheLag;
  EXPECT_EQ(step(Cause::invalid, 422), replace);
}

TEST_F(RetryPolicy, RefusalThatOthersMayCureWaitsForThemAndTheirCaches) {
  situation.others = Situation::Others::in_this_stage;
  EXPECT_EQ(step(Cause::forbidden, 403), defer);
  EXPECT_EQ(step(Cause::invalid, 422), fail);
  situation.others = Situation::Others::in_later_stages;
  situation.caches_current_at = now + 1s;
  EXPECT_EQ(step(Cause::forbidden, 403), wait);
  situation.caches_current_at = now;
  EXPECT_EQ(step(Cause::forbidden, 403), defer);
  situation.others = Situation::Others::none;
  EXPECT_EQ(step(Cause::forbidden, 403), fail);
}

TEST_F(RetryPolicy, ContentionIsNoReasonToReplace) {
  situation.may_replace = true;
  history.conflicts = 12;
  EXPECT_EQ(step(Cause::conflict, 409), fail);
  EXPECT_EQ(step(Cause::conflict, 422), fail);
  EXPECT_EQ(step(Cause::field_conflict, 409), fail);
  EXPECT_EQ(step(Cause::immutable, 422), replace);
  history.is_pinned_to_other_version = true;
  EXPECT_EQ(step(Cause::conflict, 409), replace);
  history.operation = Operation::create;
  EXPECT_EQ(step(Cause::invalid, 422), fail);
}

TEST_F(RetryPolicy, CreateAfterADeleteWaitsForWhatTheOldObjectHeld) {
  history.operation = Operation::other;
  situation.deleted_at = now - 29s;
  EXPECT_EQ(step(Cause::quota_exceeded, 403), wait);
  EXPECT_EQ(step(Cause::already_allocated, 422), wait);
  EXPECT_EQ(step(Cause::invalid, 422), fail);
  situation.deleted_at = now - 30s;
  EXPECT_EQ(step(Cause::quota_exceeded, 403), fail);
}

}  // namespace
}  // namespace kfast
