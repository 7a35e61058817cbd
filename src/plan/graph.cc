#include "plan/graph.h"

#include <algorithm>
#include <array>
#include <utility>

#include "plan/order.h"
#include "plan/rbac.h"

namespace kfast {
namespace {

Rank rank_of_target(const Target& target) { return rank_of(target.resource->group, target.resource->kind); }

// A stretch of the input that ends with its gatekeepers, and a rank within it.
using Place = std::pair<std::size_t, int>;

Graph graph_of(const Targets& targets, const std::vector<Place>& places, Graph graph = {}) {
  std::map<Place, Targets> stages;
  for (std::size_t i = 0; i < targets.size(); ++i) stages[places[i]].push_back(targets[i]);
  for (const auto& [place, stage] : stages) graph.add_stage(stage);
  return graph;
}

}  // namespace

void Graph::add_stage(const Targets& targets) {
  const std::size_t barrier = nodes_.size() + targets.size();
  const std::size_t start = nodes_.size();
  for (const Target* target : targets) {
    const std::size_t node = nodes_.size();
    nodes_.push_back({.target = target, .barrier = barrier});
    if (start > 0) add_edge(start - 1, node);
    if (target->first_definition == nullptr && !target->is_defined_again) continue;
    const auto [latest, is_first] = latest_definitions_.try_emplace(target->object_index(), node);
    if (!is_first) add_edge(std::exchange(latest->second, node), node);
  }
  nodes_.push_back({.prerequisites = targets.size()});
}

void Graph::add_edge(std::size_t from, std::size_t to) {
  nodes_[from].successors.push_back(to);
  ++nodes_[to].prerequisites;
}

Targets Graph::targets() const {
  Targets targets;
  for (const Node& node : nodes_) {
    if (node.target != nullptr) targets.push_back(node.target);
  }
  return targets;
}

Graph graph_for_apply(const Targets& targets, Graph earlier) {
  std::vector<Place> places;
  std::map<const Target*, std::size_t> first_needed;
  std::vector<std::size_t> customs;
  std::size_t stretch = 0;
  Stretches stretches;
  for (const Target* target : targets) {
    const Rank rank = rank_of_target(*target);
    if (const std::size_t next = stretches.next(rank); std::exchange(stretch, next) != next) customs.clear();
    if (target->is_custom()) customs.push_back(places.size());
    if (target->makes_pods()) {
      // They may shape its Pods, as a sidecar injector's settings do.
      for (const std::size_t custom : std::exchange(customs, {}))
        places[custom].second = static_cast<int>(Rank::early_custom);
    }
    for (const Target* needed : {target->own_namespace, target->crd})
      first_needed.try_emplace(needed, stretch);
    const auto needed = first_needed.find(target);
    places.emplace_back(needed == first_needed.end() ? stretch : needed->second, static_cast<int>(rank));
  }
  return graph_of(targets, places, std::move(earlier));
}

bool may_shape_others(const Target& target) {
  if (target.is_custom()) return true;
  const Rank rank = rank_of_target(target);
  return rank != Rank::configuration && rank != Rank::other && target.resource->group != kRbacGroup;
}

Graph graph_in_order(const Targets& targets) {
  Graph graph;
  for (const Target* target : targets) graph.add_stage({target});
  return graph;
}

std::array<Targets, 3> waves_for_delete(const Targets& targets) {
  std::array<Targets, 3> waves;
  for (const Target* target : targets)
    waves[target->is_custom() ? 0 : target->resource->is_crd() ? 1 : 2].push_back(target);
  return waves;
}

Graph graph_for_delete(const Targets& targets) {
  std::vector<Place> places;
  for (const Target* target : targets) {
    const Resource& resource = *target->resource;
    if (resource.group == kRbacGroup || target->is("", "ServiceAccount")) {
      // Rights over a namespace's roles often come from a cluster role, and the user may be one of the
      // accounts.
      places.emplace_back(1, resource.is_namespaced && !resource.group.empty() ? 0 : 1);
    } else {
      places.emplace_back(0, -static_cast<int>(rank_of_target(*target)));
    }
  }
  return graph_of(targets, places);
}

}  // namespace kfast
