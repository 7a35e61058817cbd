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

void check_http_protocol(const Field& request) {
  const Field protocol = request["protocol"];
  if (!check_one_of_if_set(protocol, {"HTTP1", "HTTP2"}) || protocol.text() != "HTTP2") return;
  if (request["scheme"].text() == "HTTPS") protocol.reject("cannot be HTTP2 when scheme is HTTPS");
  if (!request["host"].is_empty()) forbid(request["host"], "when protocol is HTTP2");
}

void check_grpc(const Field& call, const Pod& pod) {
  check_action_port(call, pod);
  if (pod.keeps(call["mode"], "GRPCContainerProbeTLS"))
    check_one_of_if_set(call["mode"], {"Plaintext", "TLS"});
}

void check_http_get(const Field& request, const Pod& pod) {
  check_action_port(request, pod);
  check_one_of(request["scheme"], {"HTTP", "HTTPS"});
  if (pod.keeps(request["protocol"], "H2CContainerProbe")) check_http_protocol(request);
  for (const Field header : request["httpHeaders"].items()) {
    require_text(header["name"], {is_header_name, "letters, digits and dashes"});
  }
}

void check_sleep(const Field& sleep, const Pod& pod) {
  const Field seconds = sleep["seconds"];
  std::int64_t grace = pod.spec["terminationGracePeriodSeconds"].integer(30);
  if (grace < 0 && pod.is_pod) grace = 1;
  if (!pod.has("PodLifecycleSleepActionAllowZero") && seconds.integer() <= 0)
    return seconds.reject("must be at least 1");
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
    {"grpc", check_grpc},
    {"sleep", check_sleep},
};

void check_probe(const Field& probe, const Container& container) {
  check_one_member(probe, {"httpGet", "exec", "tcpSocket", "grpc"});
  check_members(probe, kHandlerRules, container.pod);
}

bool is_linux_signal(std::string_view name) {
  if (!name.starts_with("SIG")) return false;
  name.remove_prefix(3);
  if (name.starts_with("RTMIN+") || name.starts_with("RTMAX-")) {
    const std::string_view distance = name.substr(6);
    const std::int64_t number = parse_integer(distance).value_or(0);
    return number >= 1 && number <= (name[5] == '+' ? 15 : 14) && std::to_string(number) == distance;
  }
  return is_one_of(name, {"ABRT", "ALRM",   "BUS",  "CHLD",   "CLD",   "CONT", "FPE",  "HUP",   "ILL",
                          "INT",  "IO",     "IOT",  "KILL",   "PIPE",  "POLL", "PROF", "PWR",   "QUIT",
                          "SEGV", "STKFLT", "STOP", "SYS",    "TERM",  "TRAP", "TSTP", "TTIN",  "TTOU",
                          "URG",  "USR1",   "USR2", "VTALRM", "WINCH", "XCPU", "XFSZ", "RTMIN", "RTMAX"});
}

void check_stop_signal(const Field& signal, const Pod& pod) {
  const Field os = pod.spec["os"];
  if (!os.is_set()) forbid(signal, "unless the pod has os.name");
  if (os["name"].text() == "windows") check_one_of_if_set(signal, {"SIGKILL", "SIGTERM"});
  if (os["name"].text() == "linux")
    check_text_if_set(signal, {is_linux_signal, "a Linux signal, such as SIGQUIT or SIGRTMIN+3"});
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
  if (container.pod.keeps(lifecycle["stopSignal"], "ContainerStopSignals"))
    check_stop_signal(lifecycle["stopSignal"], container.pod);
}

}  // namespace kfast::rules::pod
