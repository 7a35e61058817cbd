#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "ready/signs.h"
#include "ready/status.h"
#include "ready/vocabulary.h"

namespace kfast::ready {
namespace {

bool is_main_state(std::string_view key) { return is_one_of(key, {"phase", "state", "status", "health"}); }

// Such as `overallStatus` or `applicationState`.
bool is_named_like_state(std::string_view key) {
  const std::vector<std::string> words = words_of(key);
  return !words.empty() &&
         (is_main_state(words.back()) || is_one_of(words.back(), {"statuses", "sync", "result"}));
}

void read_state(const std::string& path, std::string_view text, Value holder, Signs& signs) {
  const Meaning meaning = meaning_of_state(text);
  signs.is_affirmed |= meaning == Meaning::good;
  if (meaning >= Meaning::busy) signs.object(explained(fmt::format("its {} is {}", path, text), holder));
}

// Finds the likes of `applicationState.state` and `componentStatus.pilot.status`.
void read_inner_states(const std::string& path, Value value, Value holder, int depth, Signs& signs) {
  if (value.is_string()) read_state(path, value.text(), holder, signs);
  if (depth == 0) return;
  for (const Member& member : value.members()) {
    if (member.value.is_map() || is_main_state(member.name()))
      read_inner_states(fmt::format("{}.{}", path, member.name()), member.value, value, depth - 1, signs);
  }
}

// `ready: false`, `ready: "False"` or `ready: NotReady`.
void read_flag(const std::string& key, Value status, Signs& signs) {
  const Value flag = status[key];
  const std::string text = flag.is_bool() ? fmt::format("{}", flag.is_true()) : to_lower(flag.text());
  const Meaning meaning = text == "true"    ? Meaning::good
                          : text == "false" ? Meaning::bad
                                            : meaning_of_state(flag.text());
  signs.is_affirmed |= meaning == Meaning::good;
  if (meaning >= Meaning::busy)
    signs.object(
        explained(fmt::format("its status.{} is {}", key, flag.is_bool() ? text : flag.text()), status));
}

// `1/3`, as written for a column of `kubectl get`.
void read_fraction(const Member& member, Signs& signs) {
  const auto [part, whole] = cut(member.value.text(), '/');
  const std::optional<std::int64_t> have = parse_integer(part);
  const std::optional<std::int64_t> want = parse_integer(whole);
  if (have && want && *have < *want && contains(to_lower(member.name()), "ready"))
    signs.object(fmt::format("its status.{} is {}", member.name(), member.value.text()));
}

// The parts of something that was stopped on purpose are meant to be missing.
bool is_at_rest(Value status) {
  return std::ranges::any_of(status.members(), [](const Member& member) {
    const Value state = member.value.is_map() ? member.value["state"] : member.value;
    return is_named_like_state(member.name()) &&
           is_one_of(to_lower(state.text()), {"suspended", "stopped", "hibernated"});
  });
}

void read_errors(Value status, Signs& signs) {
  for (const std::string_view key :
       {"failureMessage", "failureReason", "errorMessage", "errorMsg", "errMsg", "error"}) {
    const std::string_view text = status[key].is_map() ? status[key]["message"].text() : status[key].text();
    if (!text.empty()) signs.object(fmt::format("it reports an error: {}", text));
  }
  // A state that is a code cannot be read, but a good one seldom needs a reason.
  const std::string_view reason = status["reason"].text();
  if (status["state"].is_integer() && !reason.empty() && meaning_of_state(reason) != Meaning::good)
    signs.object(explained(fmt::format("its state is {}", status["state"].integer()), status));
}

}  // namespace

void read_states(Value status, Signs& signs) {
  for (const Member& member : status.members()) {
    const std::string key(member.name());
    if (is_main_state(key)) read_inner_states(key, member.value, status, 1, signs);
    if (is_one_of(key, {"ready", "readyToUse", "healthy", "available", "compliant"}))
      read_flag(key, status, signs);
    read_fraction(member, signs);
  }
  // The rest may tell of one part, or of the past.
  if (signs.is_affirmed || is_at_rest(status)) return;
  for (const Member& member : status.members()) {
    if (is_named_like_state(member.name()))
      read_inner_states(std::string(member.name()), member.value, status, 2, signs);
  }
  read_errors(status, signs);
}

void read_replica_counts(Value live, Signs& signs) {
  const Value spec = live["spec"];
  const Value status = live["status"];
  const auto require = [&](std::string_view field, Value wanted, std::string_view adjective) {
    if (!status[field].is_integer() || !wanted.is_integer()) return;
    if (status[field].integer() < wanted.integer())
      signs.object(
          fmt::format("{} of {} replicas are {}", status[field].integer(), wanted.integer(), adjective));
  };
  Value wanted = status["desiredReplicas"];
  if (!wanted.is_integer()) wanted = spec["replicas"];
  if (!wanted.is_integer()) wanted = status["replicas"];
  const Value strategy = spec["updateStrategy"];
  const Value partition =
      strategy["partition"].is_set() ? strategy["partition"] : strategy["rollingUpdate"]["partition"];
  const bool updates_all =
      strategy["type"].text() != "OnDelete" && partition.integer() == 0 && !partition.is_string();
  if (updates_all) {
    require("updatedReplicas", wanted, "updated");
    require("updatedReplicas", status["replicas"], "updated");
    require("updatedNumberScheduled", status["desiredNumberScheduled"], "updated");
  }
  require("readyReplicas", wanted, "ready");
  require("availableReplicas", wanted, "available");
  require("numberReady", status["desiredNumberScheduled"], "ready");
}

}  // namespace kfast::ready
