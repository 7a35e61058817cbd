#include "base/text.h"
#include "validate/addresses.h"
#include "validate/pod/parts.h"

namespace kfast::rules::pod {
namespace {

bool is_header_name(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '-'; });
}

void check_action_port(const Field& action, const Pod& /*pod*/) {
  if (require(action["port"])) check_port_number_or_name(action["port"]);
}

void check_http_get(const Field& request, const Pod& pod) {
  check_action_port(request, pod);
  check_one_of(request["scheme"], {"HTTP", "HTTPS"});
  for (const Field header : request["httpHeaders"].items()) {
    require_text(header["name"], {is_header_name, "letters, digits and dashes"});
  }
}

void check_sleep(const Field& sleep, const Pod& pod) {
  const Field seconds = sleep["seconds"];
  std::int64_t grace = pod.spec["terminationGracePeriodSeconds"].integer(30);
  if (grace < 0 && pod.is_pod) grace = 1;
  if (!pod.has(Feature::zero_sleep) && seconds.integer() <= 0) return seconds.reject("must be at least 1");
  if (check_at_least(seconds, 0) && seconds.integer() > grace) {
    seconds.reject("{} is more than the pod's terminationGracePeriodSeconds, {}", seconds.integer(), grace);
  }
}

void check_probe_number(const Field& number, const Pod& /*pod*/) { check_at_least(number, 0); }

// For probes and hooks alike; the schemas say which has what.
constexpr MemberRule<Pod> kHandlerRules[] = {
    {"httpGet", check_http_get},
    {"initialDelaySeconds", check_probe_number},
    {"periodSeconds", check_probe_number},
    {"timeoutSeconds", check_probe_number},
    {"failureThreshold", check_probe_number},
    {"successThreshold", check_probe_number},
    {"exec", [](const Field& exec, const Pod&) { require(exec["command"]); }},
    {"tcpSocket", check_action_port},
    {"grpc", check_action_port},
    {"sleep", check_sleep},
};

void check_probe(const Field& probe, const Container& container) {
  check_one_member(probe, {"httpGet", "exec", "tcpSocket", "grpc"});
  check_members(probe, kHandlerRules, container.pod);
}

}  // namespace

void check_liveness_probe(const Field& probe, const Container& container) {
  check_probe(probe, container);
  check_at_least(probe["terminationGracePeriodSeconds"], 1);
  if (probe["successThreshold"].integer() > 1)
    probe["successThreshold"].reject("must be 1, except for readiness");
}

void check_readiness_probe(const Field& probe, const Container& container) {
  check_probe(probe, container);
  forbid(probe["terminationGracePeriodSeconds"], "in a readiness probe");
}

void check_lifecycle(const Field& lifecycle, const Container& container) {
  for (const Field& hook : {lifecycle["postStart"], lifecycle["preStop"]}) {
    if (!hook.is_set()) continue;
    check_one_member(hook, {"exec", "httpGet", "sleep", "tcpSocket"});
    check_members(hook, kHandlerRules, container.pod);
  }
}

}  // namespace kfast::rules::pod
