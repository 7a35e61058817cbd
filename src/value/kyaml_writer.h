#pragma once

#include <string>

#include "value/value.h"

namespace kfast {

/// A document as `kubectl -o kyaml` prints it: YAML in flow style, with every string in quotes. Keys are
/// sorted, but for those of a List that kubectl has put together itself.
std::string to_kyaml(Value value, bool keeps_order_of_root = false);

}  // namespace kfast
