#pragma once

#include <string_view>

#include "kustomize/files.h"
#include "kustomize/node.h"

namespace kfast::kustomize {

/// What an unquoted scalar means to kustomize, dates aside: as to kubectl, but `yes` and `off` are strings.
Value plain_meaning(std::string_view text);

/// Whether an unquoted scalar is a date or a time, which the output has in full.
bool is_timestamp(std::string_view text);

/// The ordinary value that a node stands for in the output. It fails where kustomize cannot write JSON.
Value resolve(Context& context, Value node);

/// The same where kustomize does not write the node out first, which leaves `>` blocks and brackets without
/// effect.
Value resolve_directly(Context& context, Value node);

enum class Numbers : std::uint8_t { as_doubles, exact };

/// The node that an ordinary value is once kustomize has read it from JSON. `origin` is the text that the
/// offsets count in, if they are not yet those of the files.
Value node_from_json(Context& context, Value value, const Text* origin = nullptr,
                     Numbers numbers = Numbers::as_doubles);

}  // namespace kfast::kustomize
