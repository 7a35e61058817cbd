#pragma once

#include <functional>
#include <vector>

#include "apply/item.h"

namespace kfast {

/// Items of one collection.
using Group = std::vector<Item*>;

/// In the order of each group's first item.
std::vector<Group> group_by_collection(const std::vector<Item*>& items);

struct LiveHandlers {
  /// The value is absent if the object does not exist, and valid only during the call.
  std::function<void(Item&, Value)> on_live;
  std::function<void(Item&, const Refusal&)> on_refusal;
};

/// Calls one handler once for each item. Many objects cost one paged LIST. They are read by name if
/// they are few or Secrets, if the LIST fails, or if the collection proves far larger than the need.
Task<> read_live(Client& client, Collection collection, const Group& group, const LiveHandlers& handlers);

}  // namespace kfast
