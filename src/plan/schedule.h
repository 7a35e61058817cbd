#pragma once

#include <span>

#include "plan/annotations.h"
#include "plan/graph.h"

namespace kfast {

/// Targets that are written together, at full speed.
struct Step {
  Phase phase = Phase::apply;
  std::int64_t wave = 0;
  Targets prerequisites;  ///< Of earlier steps. They must be ready before this one starts.
  Targets targets;
  Targets awaited;  ///< Of this step or earlier ones. They must be ready before the next one starts.
};

/// The order that hooks, waves and `depends-on` give to a deploy.
struct Schedule {
  /// A dependency on an object that is not in the input.
  struct Outside {
    const Target* dependent = nullptr;
    Dependency dependency;
    std::size_t step = 0;
  };

  std::vector<Step> steps;
  std::vector<Outside> outside;
  /// If there is any, there are no steps.
  std::vector<std::pair<const Target*, Finding>> faults;

  /// The steps as stages, with each target where it first comes.
  [[nodiscard]] Graph graph() const;
};

/// A pure function. Of an object that is defined twice, only the last definition counts. A Namespace or CRD
/// moves ahead to the first object that needs it.
Schedule schedule_of(const Targets& targets, std::span<const Phase> phases);

/// An error at that annotation.
Finding order_fault(const Target& target, std::string_view key, std::string_view message);

/// Those of a deploy that goes well.
std::array<Phase, 3> phases_of_deploy(bool is_installed);

/// What a live object's annotations say about the order of its delete.
struct DeleteOrder {
  std::string identity;
  std::int64_t wave = 0;
  std::vector<std::string> dependencies;

  static DeleteOrder of(const Collection& collection, Value live);
};

/// The objects' indices, step by step: later waves first, and each object before those that it depends on.
std::vector<std::vector<std::size_t>> steps_for_delete(std::span<const DeleteOrder> objects);

}  // namespace kfast
