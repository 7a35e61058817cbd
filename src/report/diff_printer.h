#pragma once

#include "report/output.h"
#include "verbs/diff.h"

namespace kfast {

/// Prints what `diff -u -N` would for kubectl's two folders, and gives its exit status: 1 if they differ.
int print_diff(Output& output, const Comparisons& comparisons);

/// Writes the two folders and runs `command`, the value of KUBECTL_EXTERNAL_DIFF, on them.
Result<int> run_external_diff(std::string_view command, const Comparisons& comparisons);

}  // namespace kfast
