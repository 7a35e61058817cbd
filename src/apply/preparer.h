#pragma once

#include "apply/job.h"
#include "apply/live_reads.h"
#include "apply/schema_loader.h"
#include "cluster/status.h"

namespace kfast {

/// Takes items from unread to planned: reads the live object, plans, and judges where the server will
/// not. A live object is dropped as soon as it is planned for, so memory follows the input alone.
class Preparer {
 public:
  Preparer(Session& session, const ApplyJob& job, SchemaLoader& schemas)
      : session_(session), job_(job), schemas_(schemas), progressed_(session.scheduler) {}

  /// Reads ahead for all the items, while earlier stages already write.
  Task<> read_ahead(const std::vector<Item*>& items);

  /// Leaves the item planned, or done if it cannot be, or neither if the run is over.
  Task<> prepare(Item& item);

  /// Forgets what was read, so that `prepare` reads again.
  static void outdate(Item& item) {
    if (!item.is_done()) item.state = Item::State::unread;
  }
  /// The same for an item whose read ahead may still be under way.
  Task<> outdate_once_read(Item& item);

  /// What in the manifest may have kept the server from reading it.
  Task<std::vector<Finding>> find_undecodable(const Item& item, const Refusal& refusal);

 private:
  Task<> read_group(Group group);
  Task<> read(const Group& group);
  Task<> until_read_ahead(const Item& item);
  void plan(Item& item, Value live, const KindSchema* schema);
  bool judge(Item& item, const Plan& plan, Value live, const KindSchema* schema);
  [[nodiscard]] bool is_local(const Item& item) const;
  [[nodiscard]] bool is_judged(const Item& item) const;

  Session& session_;
  const ApplyJob& job_;
  SchemaLoader& schemas_;
  Condition progressed_;
  std::vector<bool> is_awaited_;  // By item index: a read ahead is under way.
  bool has_read_ahead_ = false;
};

}  // namespace kfast
