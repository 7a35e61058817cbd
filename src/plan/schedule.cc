#include "plan/schedule.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "manifest/object.h"

namespace kfast {
namespace {

// Puts each node at least `distance` levels after the ones that it needs.
class Levels {
 public:
  explicit Levels(std::size_t count) : nodes_(count) {}

  void add_edge(std::size_t needed, std::size_t dependent, std::size_t distance) {
    nodes_[needed].dependents.emplace_back(dependent, distance);
    nodes_[dependent].needs.push_back(needed);
    ++nodes_[dependent].waits_for;
  }

  /// Gives a cycle if there is one, each node before the one that it needs.
  std::vector<std::size_t> assign() {
    std::vector<std::size_t> ready;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].waits_for == 0) ready.push_back(node);
    }
    for (std::size_t next = 0; next < ready.size(); ++next) {
      const Node& done = nodes_[ready[next]];
      for (const auto& [dependent, distance] : done.dependents) {
        nodes_[dependent].level = std::max(nodes_[dependent].level, done.level + distance);
        if (--nodes_[dependent].waits_for == 0) ready.push_back(dependent);
      }
    }
    return ready.size() == nodes_.size() ? std::vector<std::size_t>() : find_cycle();
  }

  [[nodiscard]] std::size_t of(std::size_t node) const { return nodes_[node].level; }

 private:
  struct Node {
    std::vector<std::pair<std::size_t, std::size_t>> dependents;
    std::vector<std::size_t> needs;
    std::size_t waits_for = 0;
    std::size_t level = 0;
  };

  [[nodiscard]] std::vector<std::size_t> find_cycle() const {
    const auto is_stuck = [&](std::size_t node) { return nodes_[node].waits_for > 0; };
    std::size_t node = 0;
    while (!is_stuck(node)) ++node;
    std::vector<std::size_t> path;
    for (std::set<std::size_t> seen; seen.insert(node).second;
         node = *std::ranges::find_if(nodes_[node].needs, is_stuck))
      path.push_back(node);
    path.erase(path.begin(), std::ranges::find(path, node));
    return path;
  }

  std::vector<Node> nodes_;
};

class ScheduleBuilder {
 public:
  ScheduleBuilder(const Targets& targets, std::span<const Phase> phases)
      : targets_(targets), phases_(phases) {}

  Schedule build() && {
    add_nodes();
    move_definitions_ahead();
    Levels levels(nodes_.size());
    for (std::size_t node = 0; node < nodes_.size(); ++node) link(node, levels);
    if (const std::vector<std::size_t> cycle = levels.assign(); !cycle.empty()) report(cycle);
    if (schedule_.faults.empty()) add_steps(levels);
    return std::move(schedule_);
  }

 private:
  // The index of a phase, and a wave.
  using Position = std::pair<std::size_t, std::int64_t>;

  // A member, or one run of a hook.
  struct Node {
    const Target* target = nullptr;
    OrderMarks marks;
    Position position;
    Targets prerequisites;
    std::vector<Dependency> outside;

    [[nodiscard]] bool goes_alone() const {
      return target->is_hook && !marks.is_from_argo && target->runs_to_an_end();
    }
  };

  void add_fault(const Target& target, std::string_view key, std::string_view message) {
    schedule_.faults.emplace_back(&target, order_fault(target, key, message));
  }

  void add_nodes() {
    for (const Target* target : targets_) {
      if (target->is_defined_again) continue;
      const auto marks = order_marks_of(target->manifest);
      if (!marks) add_fault(*target, marks.error().key, marks.error().message);
      for (std::size_t phase = 0; marks && phase < phases_.size(); ++phase) {
        if (target->is_hook ? std::ranges::count(marks->phases, phases_[phase]) == 0
                            : phases_[phase] != Phase::apply)
          continue;
        first_nodes_.try_emplace(target->object_index(), nodes_.size());
        nodes_.push_back({target, *marks, {phase, marks->wave}});
      }
    }
  }

  [[nodiscard]] std::optional<std::size_t> first_node_of(const Target* target) const {
    const auto found = target == nullptr ? first_nodes_.end() : first_nodes_.find(target->object_index());
    return found == first_nodes_.end() ? std::nullopt : std::optional(found->second);
  }

  void move_definitions_ahead() {
    for (const Node& node : nodes_) {
      for (const Target* needed : {node.target->own_namespace, node.target->crd}) {
        if (const auto first = first_node_of(needed); first && !needed->is_hook)
          nodes_[*first].position = std::min(nodes_[*first].position, node.position);
      }
    }
  }

  const Target* find(const Dependency& dependency) {
    if (by_identity_.empty()) {
      for (const Target* target : targets_) {
        const Target*& entry = by_identity_[identity_of(*target)];
        if (entry == nullptr || !target->is_hook) entry = target;
      }
    }
    const auto found = by_identity_.find(dependency.identity());
    return found == by_identity_.end() ? nullptr : found->second;
  }

  void link(std::size_t index, Levels& levels) {
    Node& node = nodes_[index];
    for (const Target* needed : {node.target->own_namespace, node.target->crd}) {
      if (const auto first = first_node_of(needed); first && nodes_[*first].position == node.position)
        levels.add_edge(*first, index, 0);
    }
    for (const Dependency& dependency : node.marks.dependencies) {
      const Target* needed = find(dependency);
      if (needed == nullptr) node.outside.push_back(dependency);
      // What is not written in these phases holds nothing up.
      const auto first = first_node_of(needed);
      if (!first) continue;
      const Node& earlier = nodes_[*first];
      if (earlier.position > node.position) {
        add_fault(
            *node.target, kDependsOn,
            fmt::format("this makes a cycle: it depends on {}, whose {} comes after its own", needed->label(),
                        earlier.position.first > node.position.first ? "phase" : "wave"));
      }
      if (earlier.position == node.position) levels.add_edge(*first, index, 1);
      node.prerequisites.push_back(earlier.target);
    }
  }

  void report(const std::vector<std::size_t>& cycle) {
    std::vector<std::string> labels;
    labels.reserve(cycle.size() + 1);
    for (const std::size_t node : cycle) labels.push_back(nodes_[node].target->label());
    labels.push_back(labels[0]);
    const auto has_mark = [&](std::size_t node) { return !nodes_[node].marks.dependencies.empty(); };
    add_fault(*nodes_[*std::ranges::find_if(cycle, has_mark)].target, kDependsOn,
              "this makes a cycle: " + join(labels, " needs "));
  }

  void add_steps(const Levels& levels) {
    // Helm runs the Jobs of one weight by name, and here they follow what they may need.
    using Turn = std::tuple<std::size_t, std::string_view, std::size_t>;
    std::map<Position, std::map<Turn, std::vector<const Node*>>> waves;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      const Turn turn = node.goes_alone() ? Turn(levels.of(index), node.target->name, index)
                                          : Turn(levels.of(index), "", 0);
      waves[node.position][turn].push_back(&node);
    }
    for (const auto& [position, turns] : waves) {
      Targets awaited;
      for (const auto& [turn, nodes] : turns) add_step(position, nodes, awaited);
      Targets& last = schedule_.steps.back().awaited;
      last.insert(last.end(), awaited.begin(), awaited.end());
    }
  }

  void add_step(Position position, const std::vector<const Node*>& nodes, Targets& awaited_with_wave) {
    Step& step = schedule_.steps.emplace_back(Step{phases_[position.first], position.second});
    std::set<const Target*> known;
    for (const Node* node : nodes) {
      step.targets.push_back(node->target);
      for (const Target* needed : node->prerequisites) {
        if (known.insert(needed).second) step.prerequisites.push_back(needed);
      }
      for (const Dependency& dependency : node->outside)
        schedule_.outside.push_back({node->target, dependency, schedule_.steps.size() - 1});
      if (node->goes_alone()) {
        step.awaited.push_back(node->target);
      } else if (!node->target->is_hook || node->marks.is_from_argo) {
        awaited_with_wave.push_back(node->target);
      }
    }
  }

  const Targets& targets_;
  std::span<const Phase> phases_;
  std::vector<Node> nodes_;
  std::map<std::size_t, std::size_t> first_nodes_;  // By object.
  std::map<std::string, const Target*> by_identity_;
  Schedule schedule_;
};

}  // namespace

Graph Schedule::graph() const {
  Graph graph;
  std::set<const Target*> hooks;
  for (const Step& step : steps) {
    Targets first_runs = step.targets;
    std::erase_if(first_runs, [&](const Target* one) { return one->is_hook && !hooks.insert(one).second; });
    graph = graph_for_apply(first_runs, std::move(graph));
  }
  return graph;
}

Schedule schedule_of(const Targets& targets, std::span<const Phase> phases) {
  return ScheduleBuilder(targets, phases).build();
}

Finding order_fault(const Target& target, std::string_view key, std::string_view message) {
  std::string field = "metadata.annotations";
  append_key(field, key);
  Finding finding = target.finding(Severity::error, Rule::invalid_order, message, "", field);
  finding.field = std::move(field);
  return finding;
}

std::array<Phase, 3> phases_of_deploy(bool is_installed) {
  if (is_installed) return {Phase::pre_upgrade, Phase::apply, Phase::post_upgrade};
  return {Phase::pre_install, Phase::apply, Phase::post_install};
}

DeleteOrder DeleteOrder::of(const Collection& collection, Value live) {
  const OrderMarks marks = order_marks_of(live).value_or(OrderMarks());
  DeleteOrder order{identity_of(collection, live["metadata"]["name"].text()), marks.wave};
  for (const Dependency& dependency : marks.dependencies) order.dependencies.push_back(dependency.identity());
  return order;
}

std::vector<std::vector<std::size_t>> steps_for_delete(std::span<const DeleteOrder> objects) {
  std::map<std::string_view, std::size_t> by_identity;
  for (std::size_t index = 0; index < objects.size(); ++index) by_identity[objects[index].identity] = index;
  Levels levels(objects.size());
  for (std::size_t index = 0; index < objects.size(); ++index) {
    for (const std::string& dependency : objects[index].dependencies) {
      if (const auto found = by_identity.find(dependency); found != by_identity.end())
        levels.add_edge(found->second, index, 1);
    }
  }
  // A cycle, which only another tool can have left, goes in any order.
  levels.assign();
  std::map<std::pair<std::int64_t, std::size_t>, std::vector<std::size_t>, std::greater<>> by_turn;
  for (std::size_t index = 0; index < objects.size(); ++index)
    by_turn[{objects[index].wave, levels.of(index)}].push_back(index);
  std::vector<std::vector<std::size_t>> steps;
  steps.reserve(by_turn.size());
  for (auto& [turn, step] : by_turn) steps.push_back(std::move(step));
  return steps;
}

}  // namespace kfast
