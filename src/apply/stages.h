#pragma once

#include <vector>

#include "apply/item.h"

namespace kfast {

/// Items that may be sent at once, in input order. A barrier stands between one stage and the next.
using Stage = std::vector<Item*>;

/// What others need comes first. Objects that judge later writes keep their place in the input.
std::vector<Stage> stages_for_apply(const std::vector<Item*>& items);

/// Custom resources; then webhooks; then the stages of apply in
/// reverse; and last what gives the user the right to delete.
std::vector<Stage> stages_for_delete(const std::vector<Item*>& items);

}  // namespace kfast
