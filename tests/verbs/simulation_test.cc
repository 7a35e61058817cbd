// Random inputs on a simulated server. On a bad day and at full speed, a run must end as one does that sends
// one request at a time to a server that is well.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "report/outcome_printer.h"
#include "value/json_writer.h"
#include "verbs/apply.h"
#include "verbs/simulated_server.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

std::string manifest_json(std::string_view api_version, std::string_view kind,
                          std::string_view namespace_name, std::string_view name,
                          std::string_view rest = "") {
  return fmt::format(R"({{"apiVersion":"{}","kind":"{}","metadata":{{"name":"{}"{}}}{}{}}})", api_version,
                     kind, name,
                     namespace_name.empty() ? "" : fmt::format(R"(,"namespace":"{}")", namespace_name),
                     rest.empty() ? "" : ",", rest);
}

// What is in the cluster before the run, what is in the input, and who else writes. All follows from the
// seed.
class Scenario {
 public:
  Scenario(std::uint32_t seed, SimulatedServer& server)
      : random_(seed), server_(server), store_(server.store) {
    options.force = one_in(3);
    options.prune = options.all = !options.force && one_in(2);
    if (options.prune) options.prune_allowlist = {"core/v1/ConfigMap"};
    server.secrets_need_binding = one_in(2);
    const int crds = static_cast<int>(random_() % 4);
    for (int i = 0; i < crds; ++i) add_crd(i);
    for (const char* name : {"old", "new"}) fill_namespace(name, crds);
    std::ranges::shuffle(input, random_);
  }

  ApplyOptions options;
  std::vector<std::string> input;
  std::set<std::string> with_foreign_key;  // By path.

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }

  void add_crd(int number) {
    input.push_back(manifest_json(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", "",
        fmt::format("widgets.g{}.example.com", number),
        fmt::format(R"("spec":{{"group":"g{}.example.com","names":{{"kind":"Widget","plural":"widgets"}},)"
                    R"("versions":[{{"name":"v1","served":true}}]}})",
                    number)));
  }

  void fill_namespace(const std::string& name, int crds) {
    const bool exists = name == "old";
    if (exists)
      store_.put("/api/v1/namespaces/old", store_.parse(manifest_json("v1", "Namespace", "", name)));
    if (!exists) input.push_back(manifest_json("v1", "Namespace", "", name));
    input.push_back(manifest_json("rbac.authorization.k8s.io/v1", "RoleBinding", name, "grant"));
    input.push_back(manifest_json("v1", "LimitRange", name, "limits",
                                  R"("spec":{"limits":[{"type":"Container","default":{"cpu":"1"}}]})"));
    for (int i = static_cast<int>(random_() % 3); i > 0; --i) {
      input.push_back(manifest_json("v1", "Secret", name, fmt::format("secret{}", i)));
      input.push_back(manifest_json("v1", "Pod", name, fmt::format("pod{}", i),
                                    R"("spec":{"containers":[{"name":"a"}]})"));
    }
    if (crds > 0)
      input.push_back(
          manifest_json(fmt::format("g{}.example.com/v1", random_() % crds), "Widget", name, "widget"));
    if (one_in(8)) input.push_back(manifest_json("v1", "ConfigMap", name, "denied"));
    for (int i = static_cast<int>(random_() % (one_in(6) ? 30 : 8)); i > 0; --i)
      add_config_map(name, fmt::format("map{}", i), exists);
  }

  void add_config_map(const std::string& namespace_name, const std::string& name, bool may_exist) {
    const std::string path = fmt::format("/api/v1/namespaces/{}/configmaps/{}", namespace_name, name);
    const bool is_immutable = options.force && one_in(4);
    const auto version = [&](std::string_view key) {
      return manifest_json("v1", "ConfigMap", namespace_name, name,
                           fmt::format(R"("data":{{"{}":"1"}},"immutable":{})", key, is_immutable));
    };
    const auto random_version = [&] { return version(one_in(2) ? "a" : "b"); };
    const bool exists = may_exist && !one_in(4);
    if (exists) store_.put(path, as_applied(random_version()));
    if (exists && one_in(6)) return;
    input.push_back(random_version());
    if (one_in(8)) input.push_back(random_version());
    if (!is_immutable) add_rival(path, as_applied(version("rival")), exists);
  }

  void add_rival(const std::string& path, Value rivals_version, bool exists) {
    SimulatedStore& store = store_;
    const auto set = [&store, path](std::string_view map, std::string_view key) {
      if (const Value live = store.find(path); live.exists())
        store.put(path, with(store.arena, live, {map, key}, Value::of_string("1")));
    };
    switch (random_() % 10) {
      case 0:
        server_.rivals[path] = {[&store, path, rivals_version] { store.put(path, rivals_version); }};
        break;
      case 1:
        server_.rivals[path] = {[&store, path] { store.put(path, {}); }};
        break;
      case 2:
        server_.rivals[path] = {[set] { set("status", "busy"); }, true};
        break;
      case 3:
        if (!exists) break;
        set("data", "theirs");
        with_foreign_key.insert(path);
        break;
      default:
        break;
    }
  }

  Value as_applied(const std::string& json) {
    Arena& arena = store_.arena;
    const Value bare = with(arena, store_.parse(json), {"metadata", "annotations"}, Value::empty_map());
    const Value injected = with(arena, bare, {"metadata", "labels", "injected"}, Value::of_string("yes"));
    return with_annotation(arena, injected, kLastApplied, Value::of_string(arena.copy(to_json(bare) + "\n")));
  }

  std::mt19937 random_;
  SimulatedServer& server_;
  SimulatedStore& store_;
};

SimulatedServer::Weather bad_day(std::uint32_t seed) {
  std::mt19937 random(~seed);
  const auto any_of = [&]<class T>(std::initializer_list<T> choices) {
    return choices.begin()[random() % choices.size()];
  };
  return {.longest_delay = any_of({1ms, 20ms, 300ms}),
          .percent_throttled = any_of({0, 0, 10}),
          .percent_lost = any_of({0, 5, 20}),
          .percent_quota_conflicts = any_of({0, 20}),
          .cache_lag = any_of({5ms, 200ms, 1500ms}),
          .crd_lag = any_of({10ms, 1000ms, 9000ms}),
          .injector_time = any_of({0ms, 25ms, 100ms}),
          .outage = any_of({0ms, 0ms, 2000ms, 20000ms})};
}

struct Ending {
  bool has_succeeded = false;
  std::vector<std::string> outcomes;
  std::map<std::string, std::string> objects;
  std::string errors;
};

// What the manifests themselves say, so that a fault of both runs shows too.
void expect_input_to_hold(const Scenario& scenario, SimulatedStore& store) {
  std::map<std::string, Value> last_definitions;
  for (const std::string& json : scenario.input) {
    const Value manifest = store.parse(json);
    const Value metadata = manifest["metadata"];
    if (manifest["kind"].text() == "ConfigMap" && metadata["name"].text() != "denied")
      last_definitions[fmt::format("/api/v1/namespaces/{}/configmaps/{}", metadata["namespace"].text(),
                                   metadata["name"].text())] = manifest;
  }
  for (const auto& [path, manifest] : last_definitions) {
    const Value theirs = scenario.with_foreign_key.contains(path) ? Value::of_string("1") : Value();
    ASSERT_TRUE(store.find(path).exists()) << path;
    EXPECT_EQ(to_json(store.find(path)["data"]),
              to_json(with(store.arena, manifest["data"], "theirs", theirs)))
        << path;
    EXPECT_EQ(store.find(path)["metadata"]["labels"]["injected"].text(), "yes") << path;
  }
  for (const auto& [path, object] : store.objects()) {
    if (object["kind"].text() != "Pod") continue;
    EXPECT_EQ(object["spec"]["containers"].items()[0]["resources"]["limits"]["cpu"].text(), "1") << path;
  }
}

Ending simulate(std::uint32_t seed, const SimulatedServer::Weather& weather, int concurrency,
                const std::string& folder) {
  SimulatedServer server(weather, seed);
  Scenario scenario(seed, server);
  scenario.options.input.paths = {folder + "/input.json"};
  EXPECT_TRUE(write_file(scenario.options.input.paths[0], join(scenario.input, "\n")));

  Ending ending;
  Observer observer;
  observer.on_outcome = [&](const Outcome& one) {
    ending.outcomes.push_back(
        fmt::format("{}/{}/{} {}", one.kind, one.namespace_name, one.name, to_string(one.action)));
  };
  observer.on_finding = [&](const Finding& finding) {
    if (finding.severity == Severity::error && finding.name != "denied")
      ending.errors += finding.name + ": " + finding.message + "\n";
  };
  const Connection connection{.kubeconfig = "/dev/null",
                              .server = "http://127.0.0.1:1",
                              .concurrency = concurrency,
                              .cache_dir = folder};
  const Caller caller{.connection = connection,
                      .observer = observer,
                      .clock = [&] { return server.now(); },
                      .transport = &server};
  ending.has_succeeded = apply_objects(caller, scenario.options).succeeded;

  EXPECT_EQ(ending.errors, "");
  EXPECT_LE(server.most_in_flight, static_cast<std::size_t>(concurrency));
  expect_input_to_hold(scenario, server.store);
  Arena arena;
  for (const auto& [path, stored] : server.store.objects()) {
    Value object = with(arena, stored, "status", {});
    for (const std::string_view key : {"uid", "resourceVersion"})
      object = with(arena, object, {"metadata", key}, {});
    ending.objects[path] = to_json(object);
  }
  return ending;
}

TEST(Simulation, SpeedAndFaultsNeverChangeTheResult) {
  const TemporaryFolder folder = TemporaryFolder::create("simulation-").value();
  const auto seeds = static_cast<std::uint32_t>(parse_integer(environment("KFAST_SEEDS")).value_or(300));
  std::set<std::string> words;
  for (std::uint32_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Ending serial = simulate(seed, {}, 1, folder.path());
    const Ending quick = simulate(seed, bad_day(seed), seed % 4 == 0 ? 3 : 64, folder.path());
    EXPECT_EQ(quick.has_succeeded, serial.has_succeeded);
    EXPECT_EQ(quick.outcomes, serial.outcomes);
    EXPECT_EQ(quick.objects, serial.objects);
    for (const std::string& outcome : serial.outcomes) words.emplace(cut(outcome, ' ').second);
  }
  EXPECT_EQ(words, (std::set<std::string>{"configured", "created", "failed", "pruned", "unchanged"}));
}

}  // namespace
}  // namespace kfast
