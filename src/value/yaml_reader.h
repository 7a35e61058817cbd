#pragma once

#include <string_view>

#include "value/tree_builder.h"

namespace kfast {

/// What aliases may add to one document, counting each value as its text and 8 bytes.
constexpr std::size_t kMaxAliasBytes = 16 << 20;

/// libyaml's time for a value grows with the brackets around it, so a document may hold only so many
/// values inside more than kOrdinaryFlowDepth of them.
constexpr std::size_t kOrdinaryFlowDepth = 64;
constexpr std::size_t kMaxDeepFlowValues = 100'000;

/// Reads one YAML document with libyaml, as kubectl would: with anchors, merge keys and tags. A text
/// without one gives null. Strings may point into `text`; offsets count from `offset`.
Parsed<Value> read_yaml(std::string_view text, std::uint32_t offset, TreeBuilder& builder);

}  // namespace kfast
