#pragma once

#include <map>
#include <string>

#include "apply/session.h"

namespace kfast {

/// Fetches and parses the schemas of a group and version at most once, and only if they are needed.
class SchemaLoader {
 public:
  explicit SchemaLoader(Session& session) : session_(session), loaded_(session.scheduler) {}

  /// Starts to fetch for all the open items at once. Does nothing the second time.
  void prefetch();

  /// Null if neither the server nor the input has one for a kind that is not built in.
  Task<const KindSchema*> load(const Item& item);

  /// Whether `load` would not have to wait.
  [[nodiscard]] bool is_at_hand(const Item& item) const;

  /// Must be awaited at the end.
  Task<> finish() { return all_of(std::move(fetches_)); }

 private:
  void start(const Item& item);
  Task<> fetch(std::string api_version);

  Session& session_;
  Condition loaded_;
  bool has_prefetched_ = false;
  std::map<std::string, bool, std::less<>> is_loaded_;
  std::vector<Task<>> fetches_;
  bool uses_builtin_ = false;
};

}  // namespace kfast
