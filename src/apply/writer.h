#pragma once

#include "apply/preparer.h"

namespace kfast {

/// Carries out one item's step, and plans again whenever the server shows that the plan is stale.
class Writer {
 public:
  Writer(Session& session, const ApplyJob& job, Preparer& preparer)
      : session_(session), job_(job), preparer_(preparer) {}

  /// Leaves the item done, or else gives the server's refusal for the caller to weigh.
  Task<std::optional<Refusal>> write(Item& item);

  /// For `--force`: deletes the object and creates it anew. Leaves the item done, unless the run is over.
  Task<> replace(Item& item, const Refusal& refusal);

  /// The objects that a server dry run could not show to the server.
  [[nodiscard]] std::size_t local_count() const { return local_count_; }

 private:
  // What is known of writes whose answer was lost.
  struct Doubt {
    bool may_have_created = false;
    std::string version_before;
  };

  void conclude_unsent(Item& item, const Doubt& doubt);
  void conclude_written(Item& item, Response response, const Doubt& doubt);
  void record(Item& item, Outcome::Action action);
  [[nodiscard]] bool is_stale(const Item& item, const Refusal& refusal) const;
  Task<Answer<JsonDocument>> create_for_sure(Item& item);

  Session& session_;
  const ApplyJob& job_;
  Preparer& preparer_;
  std::size_t local_count_ = 0;
};

}  // namespace kfast
