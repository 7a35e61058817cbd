#pragma once

#include <functional>
#include <map>

#include "base/task.h"
#include "cluster/refusal.h"
#include "plan/target.h"

namespace kfast {

/// Where the objects come from that changes are planned against.
class LiveSource {
 public:
  /// The object is absent if it does not exist, and valid only during the call.
  using Handler = std::function<void(const Target&, const Answer<Value>&)>;

  virtual ~LiveSource() = default;

  /// Calls the handler once for each of the targets, which share a collection.
  virtual Task<> read(const Targets& targets, const Handler& handler) = 0;

  using Filter = std::function<bool(const Target&)>;
  /// Whether it would try one read for these collections of one resource.
  [[nodiscard]] virtual bool reads_across(std::span<const Targets* const> /*groups*/) const { return false; }
  /// That try. It calls the handler only for those that it learns about. What `may_exist` denies is not worth
  /// a further page.
  virtual Task<> read_across(std::span<const Targets* const> /*groups*/, const Handler& /*handler*/,
                             const Filter& /*may_exist*/) {
    co_return;
  }
};

/// Other manifests, such as an earlier revision's. With none, nothing exists.
class ManifestSource final : public LiveSource {
 public:
  explicit ManifestSource(const Targets& existing = {});

  Task<> read(const Targets& targets, const Handler& handler) override;

 private:
  std::map<std::string, Value> by_identity_;
};

}  // namespace kfast
