#include "run/admission_wait.h"

#include <algorithm>

#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"
#include "value/quantities.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;
using Shaped = AdmissionWait::Shaped;

// Where nothing shows that a setting has arrived. A watch takes a few milliseconds.
constexpr auto kUsualLag = 250ms;
// The server compiles its admission policies anew once a second.
constexpr auto kPolicyLag = 1s + kUsualLag;

Clock::duration pause_before_probe(int round) { return 5ms * (1 << std::min(round, 6)); }

std::optional<Shaped> shaped_by(const Target& setting, Outcome::Action action) {
  const Value manifest = setting.manifest;
  const auto is_default = [&](std::string_view key) { return annotation(manifest, key).text() == "true"; };
  if (setting.resource->group == "admissionregistration.k8s.io") return Shaped::everything;
  if (setting.is("scheduling.k8s.io", "PriorityClass") && manifest["globalDefault"].is_true())
    return Shaped::pods;
  if (setting.is("storage.k8s.io", "StorageClass") &&
      is_default("storageclass.kubernetes.io/is-default-class"))
    return Shaped::claims;
  if (setting.is("networking.k8s.io", "IngressClass") &&
      is_default("ingressclass.kubernetes.io/is-default-class"))
    return Shaped::ingresses;
  // Admission looks up one of these that its cache lacks, so only a change can be missed.
  if (action != Outcome::Action::configured) return std::nullopt;
  if (setting.is("", "Namespace")) return Shaped::everything;
  const bool shapes_pods = setting.is("", "ServiceAccount") || setting.is("node.k8s.io", "RuntimeClass");
  return shapes_pods ? std::optional(Shaped::pods) : std::nullopt;
}

bool is_shaped(const Target& target, Shaped shaped) {
  switch (shaped) {
    case Shaped::everything:
      return target.resource->group != "admissionregistration.k8s.io";
    case Shaped::pods:
      return target.makes_pods();
    case Shaped::claims:
      return target.is("", "PersistentVolumeClaim") || target.makes_pods();
    case Shaped::ingresses:
      return target.is("networking.k8s.io", "Ingress");
  }
  return false;
}

// As much like the workload's own Pods as it takes to pass the same policies, but with no resources.
std::string probe_pod(const Target& workload) {
  Value spec = workload.manifest["spec"];
  if (spec["jobTemplate"].exists()) spec = spec["jobTemplate"]["spec"];
  if (spec["template"].exists()) spec = spec["template"]["spec"];
  if (spec["containers"].size() == 0 || !spec["containers"].is_list()) return {};
  const Value first = spec["containers"].items()[0];
  Arena arena;
  MapBuilder container;
  for (const std::string_view key : {"name", "image", "securityContext"}) container.add(key, first[key]);
  const Value only = container.build(arena);
  MapBuilder pod_spec;
  for (const std::string_view key : {"serviceAccountName", "securityContext"}) pod_spec.add(key, spec[key]);
  pod_spec.add("containers", Value::of_list(arena, {&only, 1}));
  return to_json(MapBuilder()
                     .add("apiVersion", "v1")
                     .add("kind", "Pod")
                     .add("metadata", MapBuilder().add("generateName", "kfast-probe-").build(arena))
                     .add("spec", pod_spec.build(arena))
                     .build(arena));
}

// Of several defaults for one resource, the server takes any.
bool has_defaults(Value pod, const std::multimap<std::string, Quantity>& defaults) {
  const auto has_default = [&](Value container, const std::string& path) {
    const auto [section, name] = cut(path, '/');
    const std::optional<Quantity> given = quantity_of(container["resources"][section][name]);
    const auto [first, last] = defaults.equal_range(path);
    return std::any_of(first, last, [&](const auto& entry) { return given == entry.second; });
  };
  return std::ranges::any_of(pod["spec"]["containers"].items(), [&](Value container) {
    return std::ranges::all_of(defaults,
                               [&](const auto& entry) { return has_default(container, entry.first); });
  });
}

}  // namespace

AdmissionWait::AdmissionWait(Session& session, const WriteOptions& options)
    : session_(session),
      probe_options_{options.manager, options.subresource, Validation::strict, true},
      is_strict_(options.validation == Validation::strict),
      probed_(session.scheduler) {}

void AdmissionWait::note_write(const Target& target, const Receipt& receipt) {
  if (target.is("", "LimitRange")) {
    // The answer has what the server filled in, but may have been lost.
    const Value stored = receipt.answer.root().exists() ? receipt.answer.root() : target.manifest;
    return note_limit_range(target, stored, receipt.action == Outcome::Action::created);
  }
  const std::optional<Shaped> shaped = shaped_by(target, receipt.action);
  if (!shaped) return;
  Clock::time_point& arrives_at =
      arrives_at_[{target.is("", "Namespace") ? target.name : target.namespace_name, *shaped}];
  const bool is_policy = contains(target.resource->kind, "AdmissionPolicy");
  arrives_at = std::max(arrives_at, session_.scheduler.now() + (is_policy ? kPolicyLag : kUsualLag));
}

void AdmissionWait::note_limit_range(const Target& target, Value stored, bool is_new) {
  const Clock::time_point now = session_.scheduler.now();
  std::multimap<std::string, Quantity> found;
  bool has_other_limits = false;
  for (const Value limit : stored["spec"]["limits"].items()) {
    has_other_limits = has_other_limits || limit["type"].text() == "PersistentVolumeClaim";
    if (limit["type"].text() != "Container") continue;
    for (const auto& [from, to] : {std::pair("default", "limits"), std::pair("defaultRequest", "requests")}) {
      for (const auto& [name, amount] : limit[from].members())
        found.emplace(fmt::format("{}/{}", to, name.text()), quantity_or_zero(amount));
    }
  }
  // A probe shows only that defaults are there: not that old ones are gone, nor any bound.
  if (found.empty() || has_other_limits || !is_new)
    arrives_at_[{target.namespace_name, Shaped::claims}] = now + kUsualLag;
  if (found.empty()) return;
  Defaults& defaults = defaults_[target.namespace_name];
  defaults.by_path.merge(found);
  defaults.written_at = now;
}

Task<> AdmissionWait::wait_for(const Target& target, const Change& change) {
  if (!arrives_at_.empty()) {
    Clock::time_point latest;
    for (const std::string_view scope : {std::string_view(), target.namespace_name}) {
      for (auto entry = arrives_at_.lower_bound({scope, Shaped::everything});
           entry != arrives_at_.end() && entry->first.first == scope; ++entry) {
        if (is_shaped(target, entry->first.second)) latest = std::max(latest, entry->second);
      }
    }
    co_await sleep_until(latest);
  }
  if (!defaults_.empty() && target.makes_pods()) co_await wait_for_defaults(target);
  if (!is_strict_ && target.crd != nullptr) co_await wait_for_schema(target, change);
}

Task<> AdmissionWait::wait_for_defaults(const Target& workload) {
  auto entry = defaults_.find(workload.namespace_name);
  for (; entry != defaults_.end() && entry->second.is_being_probed;
       entry = defaults_.find(workload.namespace_name))
    co_await probed_.wait();
  if (entry == defaults_.end()) co_return;
  Defaults& defaults = entry->second;
  defaults.is_being_probed = true;
  const Target pod{.resource = session_.known.resources.find("v1", "Pod"),
                   .namespace_name = workload.namespace_name};
  const Change create{.action = Change::Action::create, .body = probe_pod(workload)};
  const WriteOptions options{.manager = probe_options_.manager, .is_dry_run = true};
  for (int round = 0; session_.scheduler.now() < defaults.written_at + kCacheLag; ++round) {
    Answer<JsonDocument> shown = tl::unexpected(Refusal());
    if (pod.resource != nullptr && !create.body.empty())
      shown = parse_answer(co_await session_.probe(pod, request_for(pod, create, options)));
    // The user may lack the right to create Pods, or a policy may refuse this one.
    if (!shown) co_await sleep_until(defaults.written_at + kUsualLag);
    if (!shown || has_defaults(shown->root(), defaults.by_path)) break;
    co_await session_.client->sleep(pause_before_probe(round));
  }
  defaults_.erase(entry);
  probed_.notify_all();
}

// Without strict validation a CRD's old schema would drop the new fields and call that a success.
Task<> AdmissionWait::wait_for_schema(const Target& target, const Change& change) {
  const std::optional<Clock::time_point> changed_at = session_.log.situation_of(&target).schema_changed_at;
  for (int round = 0; changed_at && session_.scheduler.now() < *changed_at + kCacheLag; ++round) {
    const Response response = co_await session_.write(target, request_for(target, change, probe_options_));
    if (response.ok() || Refusal::of(response).kind != Refusal::Kind::unknown_field) co_return;
    co_await session_.client->sleep(pause_before_probe(round));
  }
}

Task<> AdmissionWait::sleep_until(Clock::time_point time) {
  return session_.client->sleep(time - session_.scheduler.now());
}

}  // namespace kfast
