#include "review/neighbours.h"

#include <fmt/core.h>

#include <map>

#include "admission/setting_kinds.h"
#include "admission/workloads.h"
#include "plan/autoscalers.h"
#include "review/listed.h"

namespace kfast::review {
namespace {

// Kind, namespace and name.
using Address = std::array<std::string_view, 3>;

Address address_of(Value object) {
  return {object["kind"].text(), object["metadata"]["namespace"].text(), object["metadata"]["name"].text()};
}

bool is_updated(const ObjectReview& review) {
  return review.planned.action == Action::update || review.planned.action == Action::replace;
}

void add_effect(PlannedObject& planned, Effect effect) {
  planned.effects.insert(std::ranges::upper_bound(planned.effects, effect.kind, {}, &Effect::kind),
                         std::move(effect));
}

// A Job's next Pod starts afresh anyway, and Reloader restarts the workloads that ask for it.
bool keeps_its_environment(Value workload) {
  const auto asks_for_reload = [](const Member& one) {
    return contains(one.name(), "reloader.stakater.com/") && one.value.text() != "false";
  };
  return admission::group_kind_of(workload).group != "batch" && workload["spec"]["replicas"].integer(1) > 0 &&
         std::ranges::none_of(workload["metadata"]["annotations"].members(), asks_for_reload);
}

class StaleReaders {
 public:
  explicit StaleReaders(std::span<const ReviewedTarget> targets) {
    for (const ReviewedTarget& one : targets) {
      if (is_updated(*one.review) && !one.review->changed_keys.empty())
        changed_[address_of(one.target->manifest)].review = one.review;
    }
  }

  void look_at(Value workload) {
    if (changed_.empty()) return;
    Problems tree(workload);
    const Value spec = admission::pod_spec_in(admission::group_kind_of(workload), tree.root()).value();
    if (!spec.exists() || !keeps_its_environment(workload)) return;
    for (const Value containers : {spec["initContainers"], spec["containers"]}) {
      for (const Value container : containers.items()) {
        for (const Value source : container["envFrom"].items()) {
          note("ConfigMap", source["configMapRef"], workload);
          note("Secret", source["secretRef"], workload);
        }
        for (const Value variable : container["env"].items()) {
          note("ConfigMap", variable["valueFrom"]["configMapKeyRef"], workload);
          note("Secret", variable["valueFrom"]["secretKeyRef"], workload);
        }
      }
    }
  }

  void add_effects() {
    for (const auto& [address, changed] : changed_) {
      if (changed.readers.empty()) continue;
      const bool is_one = changed.readers.size() == 1;
      add_effect(
          changed.review->planned,
          {Effect::Kind::stale_config, fmt::format("{} {} it into the environment, and {} not restart",
                                                   listed({changed.readers.begin(), changed.readers.end()}),
                                                   is_one ? "reads" : "read", is_one ? "does" : "do")});
    }
  }

 private:
  struct Changed {
    ObjectReview* review = nullptr;
    std::set<std::string> readers;
  };

  void note(std::string_view kind, Value reference, Value workload) {
    if (!reference.exists()) return;
    const auto [own_kind, namespace_name, name] = address_of(workload);
    const auto found = changed_.find({kind, namespace_name, reference["name"].text()});
    const std::string_view key = reference["key"].text();
    if (found != changed_.end() && (key.empty() || found->second.review->changed_keys.contains(key)))
      found->second.readers.insert(fmt::format("{}/{}", own_kind, name));
  }

  std::map<Address, Changed> changed_;
};

std::string effect_on_replicas(const ReviewedTarget& one, const Autoscalers& autoscalers,
                               bool knows_live_counts) {
  const std::optional<std::int64_t> before = one.review->replicas_before;
  const std::optional<std::int64_t> after = one.review->replicas_after;
  // Written out, even the default count takes the place of the autoscaler's.
  const bool is_newly_written = !knows_live_counts && one.review->planned.action == Action::unchanged &&
                                !one.live["spec"]["replicas"].is_set() &&
                                one.target->manifest["spec"]["replicas"].is_set();
  if (!(is_updated(*one.review) || is_newly_written) || !before || !after || one.target->is_autoscaled)
    return "";
  if (!one.target->manifest["spec"]["replicas"].is_set())
    return *after < *before
               ? fmt::format("replicas has left the manifest, so it drops from {} to {}", *before, *after)
               : "";
  const std::string_view autoscaler = autoscalers.of(*one.target);
  if (autoscaler.empty() || (knows_live_counts && before == after)) return "";
  return fmt::format("the manifest's count of {} overrides {}that of {}", *after,
                     knows_live_counts ? fmt::format("{}, ", *before) : "", autoscaler);
}

}  // namespace

Neighbourhood neighbourhood_of(std::span<const ReviewedTarget> targets) {
  std::set<std::string_view> of_configuration;
  std::set<std::string_view> of_replicas;
  for (const auto& [target, review, live] : targets) {
    if (!is_updated(*review) || target->namespace_name.empty()) continue;
    if (!review->changed_keys.empty()) of_configuration.insert(target->namespace_name);
    if (review->replicas_before != review->replicas_after) of_replicas.insert(target->namespace_name);
  }
  return {{of_configuration.begin(), of_configuration.end()}, {of_replicas.begin(), of_replicas.end()}};
}

void add_effects_on_neighbours(std::span<const ReviewedTarget> targets, std::span<const Value> others,
                               bool knows_live_counts) {
  StaleReaders readers(targets);
  Targets input;
  std::map<Address, Value> outside;
  for (const Value object : others) outside.emplace(address_of(object), object);
  for (const auto& [target, review, live] : targets) {
    if (!outside.empty()) outside.erase(address_of(target->manifest));
    input.push_back(target);
    if (!review->planned.has(Effect::Kind::restart) && review->replicas_after != 0) readers.look_at(live);
  }
  for (const auto& [address, object] : outside) readers.look_at(object);
  readers.add_effects();
  const Autoscalers autoscalers(input, others);
  for (const ReviewedTarget& one : targets) {
    if (std::string why = effect_on_replicas(one, autoscalers, knows_live_counts); !why.empty()) {
      PlannedObject& planned = one.review->planned;
      planned.action = std::min(planned.action, Action::update);
      add_effect(planned, {Effect::Kind::replicas, std::move(why)});
    }
  }
}

}  // namespace kfast::review
