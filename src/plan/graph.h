#pragma once

#include <array>
#include <map>
#include <vector>

#include "plan/target.h"

namespace kfast {

/// Which targets must come before which. Targets stand in stages, each of which ends in a barrier node.
class Graph {
 public:
  struct Node {
    const Target* target = nullptr;       ///< Null for a barrier.
    std::size_t barrier = 0;              ///< For a target: the node that ends its stage.
    std::vector<std::size_t> successors;  ///< The nodes that wait for this one, beside its barrier.
    std::size_t prerequisites = 0;        ///< How many nodes this one waits for.
  };

  /// Targets that may go at once, after all earlier stages. Only an object's definitions follow each other.
  void add_stage(const Targets& targets);

  /// Each node stands after its prerequisites.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// In that order.
  [[nodiscard]] Targets targets() const;

 private:
  void add_edge(std::size_t from, std::size_t to);

  std::vector<Node> nodes_;
  std::map<std::size_t, std::size_t> latest_definitions_;  // Their nodes, by object.
};

/// What others need comes first. Objects that judge later writes keep their place in the input.
/// The stages follow those of `earlier`.
Graph graph_for_apply(const Targets& targets, Graph earlier = {});

/// Whether objects that are written without it could be stored otherwise, and not merely be refused.
bool may_shape_others(const Target& target);

/// One at a time, as written.
Graph graph_in_order(const Targets& targets);

/// Custom resources, CRDs, and the rest. The first two may need an operator among the rest to run their
/// finalizers.
std::array<Targets, 3> waves_for_delete(const Targets& targets);

/// For one wave: webhooks, the stages of apply in reverse, and last what gives the user the right to delete.
Graph graph_for_delete(const Targets& targets);

}  // namespace kfast
