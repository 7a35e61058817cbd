#include "ready/pod_cause.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "ready/events.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

using CauseType = PodCause::Type;

// The kubelet has one reason for every failed pull, and one for every failed start. Only the runtime's
// message tells what may pass from what will not.
bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases) {
  const std::string lower = to_lower(message);
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(lower, phrase); });
}
bool says_not_found(std::string_view message) {
  return mentions(message, {"not found", "code = notfound", "manifest unknown", "name unknown",
                            "does not exist", "no matching manifest", "no match for platform"});
}
bool says_too_slow(std::string_view message) {
  return mentions(message, {"timed out", "i/o timeout", "deadline exceeded", "is reserved for"});
}

struct Container {
  Value status;
  std::string title;  ///< Such as `init container setup`.

  [[nodiscard]] PodCause cause(CauseType type, std::string_view what, std::string_view key,
                               PodCause::Log log = PodCause::Log::none) const {
    return {type, fmt::format("{} {}", title, what), std::string(status["name"].text()), log,
            fmt::format("{} {}", title, key)};
  }
};

PodCause pull_cause(const Container& container, std::span<const Value> events) {
  const Value state = container.status["state"]["waiting"];
  const std::string_view image = container.status["image"].text();
  std::string words = explained("", state);
  // While they back off, older kubelets keep the registry's answer only in an event.
  if (state["reason"].text() == "ImagePullBackOff" && !contains(state["message"].text(), "ErrImagePull")) {
    const auto answer = std::ranges::find_if(events, [&](Value event) {
      return event["reason"].text() == "Failed" && contains(event_text(event), fmt::format("\"{}\"", image));
    });
    if (answer != events.end()) words = event_text(*answer);
  }
  const bool is_missing = is_one_of(state["reason"].text(), {"InvalidImageName", "ErrImageNeverPull"}) ||
                          (says_not_found(words) && !says_too_slow(words));
  return container.cause(is_missing ? CauseType::no_such_image : CauseType::image_pull,
                         fmt::format("cannot get image {}: {}", image, words), image);
}

PodCause crash_cause(const Container& container, Value ending, CauseType type, PodCause::Log log) {
  const std::int64_t code = ending["exitCode"].integer();
  const std::int64_t restarts = container.status["restartCount"].integer();
  std::string what = type == CauseType::crash_loop ? "keeps crashing (CrashLoopBackOff)" : "ended";
  if (ending.exists()) what += fmt::format(" with exit code {}", code);
  if (restarts > 0) what += ", after " + counted(restarts, "restart");
  return container.cause(type, explained(what, ending),
                         fmt::format("exit {} {}", code, ending["reason"].text()), log);
}

std::optional<PodCause> container_cause(const Container& container, std::span<const Value> events) {
  const Value state = container.status["state"];
  const Value before = container.status["lastState"]["terminated"];
  const std::string_view reason = state["waiting"]["reason"].text();
  if (is_one_of(reason, {"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull",
                         "RegistryUnavailable", "ImageInspectError"}))
    return pull_cause(container, events);
  if (reason == "CrashLoopBackOff")
    return crash_cause(container, before, CauseType::crash_loop, PodCause::Log::previous);
  if (!is_one_of(reason, {"", "ContainerCreating", "PodInitializing"})) {
    const bool lasts =
        is_one_of(reason, {"CreateContainerConfigError", "CreateContainerError", "RunContainerError"}) &&
        !says_too_slow(state["waiting"]["message"].text());
    return container.cause(lasts ? CauseType::cannot_start : CauseType::warned,
                           explained("cannot start", state["waiting"]), reason);
  }
  if (state["terminated"]["exitCode"].integer() != 0) {
    // Between two back-offs a looping container shows as terminated.
    const bool loops = container.status["restartCount"].integer() >= 2;
    return crash_cause(container, state["terminated"], loops ? CauseType::crash_loop : CauseType::crashed,
                       PodCause::Log::current);
  }
  if (container.status["ready"].is_true() || !state["running"].exists()) return std::nullopt;
  if (before.exists()) return crash_cause(container, before, CauseType::crashed, PodCause::Log::previous);
  return container.cause(CauseType::starting, "is running, but not ready", "running", PodCause::Log::current);
}

PodCause whole_pod_cause(CauseType type, const std::string& text) {
  return {.type = type, .text = text, .key = text};
}

std::optional<PodCause> worst_container_cause(Value status, std::span<const Value> events) {
  std::optional<PodCause> worst;
  for (const auto& [list, noun] :
       {std::pair("initContainerStatuses", "init container"), std::pair("containerStatuses", "container")}) {
    for (const Value one : status[list].items()) {
      std::optional<PodCause> cause =
          container_cause({one, fmt::format("{} {}", noun, one["name"].text())}, events);
      if (cause && (!worst || cause->type > worst->type)) worst = std::move(cause);
    }
  }
  return worst;
}

PodCause cause_without_container(Value status) {
  const Value ready = find_condition(status, "Ready");
  if (status["phase"].text() == "Running")
    return whole_pod_cause(CauseType::starting, explained("not ready", ready));
  return whole_pod_cause(CauseType::starting, "not started yet");
}

}  // namespace

std::optional<PodCause> cause_of(Value pod, std::span<const Value> events) {
  const Value status = pod["status"];
  const bool has_failed = status["phase"].text() == "Failed";
  if (status["phase"].text() == "Succeeded" || (!has_failed && is_true(find_condition(status, "Ready"))))
    return std::nullopt;

  // Its containers were killed, so their exit codes would mislead.
  const Value disruption = find_condition(status, "DisruptionTarget");
  if (has_failed && (status["reason"].is_set() || is_true(disruption))) {
    const Value why = status["reason"].is_set() ? status : disruption;
    return PodCause{.type = CauseType::stopped,
                    .text = explained("stopped", why),
                    .key = std::string(why["reason"].text())};
  }
  const Value scheduled = find_condition(status, "PodScheduled");
  if (is_false(scheduled))
    return whole_pod_cause(CauseType::unscheduled, explained("not scheduled", scheduled));

  const std::vector<Value> own_events = events_about(pod, events);
  PodCause cause = worst_container_cause(status, own_events).value_or(cause_without_container(status));
  const Value probe = first_event(own_events, {"Unhealthy"});
  if (cause.type == CauseType::starting) {
    // A mount that failed before a container ran has healed.
    const Value warning =
        !cause.container.empty()
            ? probe
            : first_event(own_events, {"FailedMount", "FailedAttachVolume", "FailedMapVolume",
                                       "FailedCreatePodSandBox", "NetworkNotReady"});
    if (warning.exists()) {
      cause.type = CauseType::warned;
      cause.text += ": " + event_text(warning);
      cause.key += warning["reason"].text();
    }
  } else if (cause.log != PodCause::Log::none && probe.exists()) {
    // A liveness probe may be what kills it.
    cause.text += "; " + event_text(probe);
  }
  return cause;
}

}  // namespace kfast::ready
