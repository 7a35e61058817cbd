#pragma once

#include <string>

#include "value/tree_builder.h"

namespace kfast {

/// The first document of a kubeconfig, with the meaning that kubectl gives it: aliases and `<<` are
/// written out, and of equal keys the last wins. What follows that document is not read.
Parsed<Value> read_first_document(const std::string& text, Arena& arena);

}  // namespace kfast
