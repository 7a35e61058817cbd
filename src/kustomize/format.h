#pragma once

#include <string_view>

#include "kustomize/context.h"

// The fields of kustomization files, and of the files that they name.
namespace kfast::kustomize {

/// The format of `Kustomization`, `configurations`, `replacement` or a built-in plugin's kind; else absent.
Value format_of(std::string_view name);

/// The value with each field spelt as the format has it, and without those that are null. An unknown field
/// is handed over, and a wrong type is a fault of the given kind.
Value conform(Context& context, Value value, Value format, Fault::Kind wrong_type);

}  // namespace kfast::kustomize
