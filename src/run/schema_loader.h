#pragma once

#include <map>
#include <string>

#include "cluster/openapi.h"
#include "run/outcomes.h"
#include "schema/known_kinds.h"

namespace kfast {

/// Fetches and parses the schemas of a group and version at most once, and only if they are needed.
class SchemaLoader {
 public:
  /// `openapi` is empty when offline.
  SchemaLoader(Scheduler& scheduler, KnownKinds& known, std::optional<OpenApi>& openapi, Counters& counters,
               Outcomes& outcomes)
      : scheduler_(scheduler),
        known_(known),
        openapi_(openapi),
        counters_(counters),
        outcomes_(outcomes),
        loaded_(scheduler) {}

  /// Starts to fetch for all the open targets at once. Does nothing the second time.
  void prefetch();

  /// Ends once `is_at_hand`.
  Task<> load(const Target& target);
  /// The same for the core group, whose Pods and claims come of the input's workloads.
  Task<> load_core();
  [[nodiscard]] bool is_at_hand(const Target& target) const;

  /// For a target whose schema is at hand. Null if there is none for a kind that is not built in.
  const KindSchema* find(const Target& target);
  /// Why its schema could not be downloaded; empty if it was, or if the server publishes none.
  [[nodiscard]] std::string_view failure_of(const Target& target) const;

  /// Must be awaited at the end.
  Task<> finish() { return all_of(std::move(fetches_)); }

 private:
  struct Download {
    bool has_ended = false;
    std::string failure;
  };

  void start(const Target& target);
  Task<> fetch(std::string api_version);

  Scheduler& scheduler_;
  KnownKinds& known_;
  std::optional<OpenApi>& openapi_;
  Counters& counters_;
  Outcomes& outcomes_;
  Condition loaded_;
  bool has_prefetched_ = false;
  std::map<std::string, Download, std::less<>> downloads_;  // By apiVersion.
  std::vector<Task<>> fetches_;
  bool uses_builtin_ = false;
};

}  // namespace kfast
