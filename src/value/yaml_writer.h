#pragma once

#include <string>

#include "value/value.h"

namespace kfast {

/// A document as kubectl prints it: keys in natural order, lists not indented, long scalars folded.
std::string to_yaml(Value value);

}  // namespace kfast
