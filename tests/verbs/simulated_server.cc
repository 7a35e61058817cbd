#include "verbs/simulated_server.h"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

std::string group_json(std::string_view group, std::initializer_list<std::string_view> kinds) {
  std::vector<std::string> resources;
  for (const std::string_view kind : kinds) {
    resources.push_back(fmt::format(
        R"({{"resource":"{}s","responseKind":{{"kind":"{}"}},"scope":"{}","verbs":["list","delete"]}})",
        to_lower(kind), kind,
        is_one_of(kind, {"Namespace", "CustomResourceDefinition"}) ? "Cluster" : "Namespaced"));
  }
  return fmt::format(R"({{"metadata":{{"name":"{}"}},"versions":[{{"version":"v1","resources":[{}]}}]}})",
                     group, join(resources, ","));
}

std::optional<std::string> discovery_json(std::string_view path) {
  if (path == "/api")
    return fmt::format(R"({{"items":[{}]}})",
                       group_json("", {"Namespace", "ConfigMap", "Secret", "LimitRange", "Pod"}));
  if (path == "/apis") {
    return fmt::format(R"({{"items":[{},{}]}})",
                       group_json("apiextensions.k8s.io", {"CustomResourceDefinition"}),
                       group_json("rbac.authorization.k8s.io", {"RoleBinding"}));
  }
  return path == "/openapi/v3" ? std::optional<std::string>("{}") : std::nullopt;
}

// Empty for a Namespace itself.
std::string namespace_in(std::string_view path) {
  const std::size_t start = path.find("/namespaces/");
  const auto [name, rest] = cut(start == std::string_view::npos ? "" : path.substr(start + 12), '/');
  return rest.empty() ? "" : std::string(name);
}

struct Wakeup : std::suspend_always {
  std::multimap<Clock::time_point, std::coroutine_handle<>>* due;
  Clock::time_point time;
  void await_suspend(std::coroutine_handle<> task) const { due->emplace(time, task); }
};

}  // namespace

Task<> SimulatedServer::pass(Clock::duration duration) {
  const Wakeup wakeup{{}, &due_, now_ + duration};
  co_await wakeup;
}

void SimulatedServer::poll(Clock::duration limit) {
  if (now_ > Clock::time_point(2h)) {
    fmt::print(stderr, "the run hangs\n");
    std::abort();
  }
  for (; !establishing_.empty() && establishing_.front().first <= now_; establishing_.pop_front()) {
    const std::string& path = establishing_.front().second;
    const Value status = store.parse(R"({"conditions":[{"type":"Established","status":"True"}]})");
    store.put(path, with(store.arena, store.find(path), "status", status));
  }
  if (due_.empty() || due_.begin()->first > now_ + limit) {
    now_ += limit;
    return;
  }
  now_ = due_.begin()->first;
  due_.extract(due_.begin()).mapped().resume();
}

Clock::duration SimulatedServer::random_delay() {
  return 1us + weather_.longest_delay * static_cast<int>(random_() % 100) / 100;
}

Task<Response> SimulatedServer::exchange(const Request& request, const Identity& /*identity*/,
                                         bool /*alone*/) {
  const std::string path(cut(request.path, '?').first);
  most_in_flight = std::max(most_in_flight, ++in_flight_);
  co_await pass(random_delay());
  const Value body = request.body.empty() ? Value() : store.parse(request.body);
  const std::string own_path =
      request.method == "POST" ? fmt::format("{}/{}", path, body["metadata"]["name"].text()) : path;
  // Nobody could tell a lost write that landed from a rival's write in its place.
  const bool is_lost = !rivals.contains(own_path) && happens(weather_.percent_lost);
  Response response;
  if (const std::optional<std::string> json = discovery_json(path)) {
    response = {.status = 200, .body = *json};
  } else if (happens(weather_.percent_throttled)) {
    response = {.status = 429, .retry_after = 1s};
  } else {
    if (!is_lost || happens(50)) response = co_await admit_and_serve(request, own_path, body);
    if (is_lost) response = {.fault = Fault::cut, .fault_text = "cut", .may_have_landed = true};
  }
  co_await pass(random_delay());
  --in_flight_;
  co_return response;
}

bool SimulatedServer::has_arrived(const std::string& what) const {
  const auto found = arrives_at_.find(what);
  return found != arrives_at_.end() && found->second <= now_;
}

std::optional<Response> SimulatedServer::refusal_of(const Request& request, const std::string& path) {
  const std::string namespace_name = namespace_in(path);
  const std::string group(contains(path, ".example.com/v1") ? split(path, '/')[2] : "");
  if (!group.empty() && !has_arrived(group)) return Response{.status = 404, .body = "404 page not found"};
  if (secrets_need_binding && contains(path, "/secrets") && !has_arrived("binding in " + namespace_name))
    return status_response(403, R"(secrets is forbidden: User "ci" cannot get resource "secrets")");
  if (request.method == "GET") return std::nullopt;
  if (contains(path, "/configmaps")) {
    outage_ends_at_ = outage_ends_at_.value_or(now_ + weather_.outage);
    if (now_ < *outage_ends_at_) return status_response(500, R"(failed calling webhook "guard.example.com")");
  }
  if (request.method != "POST") return std::nullopt;
  if (!namespace_name.empty() && !store.find("/api/v1/namespaces/" + namespace_name).exists())
    return status_response(404, fmt::format(R"(namespaces "{}" not found)", namespace_name));
  if (contains(path, "/denied"))
    return status_response(403, R"(admission webhook "guard.example.com" denied the request)");
  if (contains(path, "/configmaps") && happens(weather_.percent_quota_conflicts))
    return status_response(409, R"(Operation cannot be fulfilled on resourcequotas "all")");
  return std::nullopt;
}

Task<Response> SimulatedServer::admit_and_serve(const Request& request, const std::string& path, Value body) {
  if (std::optional<Response> refusal = refusal_of(request, path)) co_return *refusal;
  if (request.method == "POST" && body["kind"].text() == "ConfigMap") {
    const Clock::duration wait =
        std::max(injector_free_at_ - now_, Clock::duration()) + weather_.injector_time;
    if (wait <= 1s) {
      injector_free_at_ = now_ + wait;
      body = with(store.arena, body, {"metadata", "labels", "injected"}, Value::of_string("yes"));
    }
    co_await pass(std::min<Clock::duration>(wait, 1s));
  }
  if (request.method == "POST" && body["kind"].text() == "Pod" &&
      has_arrived("limits in " + namespace_in(path))) {
    const Value container = with(store.arena, body["spec"]["containers"].items()[0],
                                 {"resources", "limits", "cpu"}, Value::of_string("1"));
    body = with(store.arena, body, {"spec", "containers"}, Value::of_list(store.arena, {&container, 1}));
  }
  if (contains(request.path, "dryRun=All")) co_return Response{.status = 201, .body = to_json(body)};
  if (const auto rival = rivals.find(path); rival != rivals.end() && request.method != "GET") {
    rival->second.write();
    if (!rival->second.keeps_writing) rival->second.write = [] {};
  }
  const Response response =
      store.serve(request.method, std::string(cut(request.path, '?').first), request.content_type, body);
  if (response.status == 201) note_creation(path, body);
  co_return response;
}

void SimulatedServer::note_creation(const std::string& path, Value object) {
  const std::string_view kind = object["kind"].text();
  if (kind == "RoleBinding") arrives_at_["binding in " + namespace_in(path)] = now_ + weather_.cache_lag;
  if (kind == "LimitRange") arrives_at_["limits in " + namespace_in(path)] = now_ + weather_.cache_lag;
  if (kind != "CustomResourceDefinition") return;
  crds_done_at_ = std::max(crds_done_at_, now_) + weather_.crd_lag;
  arrives_at_[std::string(object["spec"]["group"].text())] = crds_done_at_;
  establishing_.emplace_back(crds_done_at_, path);
}

}  // namespace kfast
