#pragma once

#include <string>
#include <string_view>

#include "kfast/finding.h"
#include "report/output.h"

namespace kfast {

std::string_view to_string(Severity severity);

/// `kind/name: field: message (hint)`, not escaped.
std::string summary_of(const Finding& finding);

/// One line, `file:line:column: ` and the summary; on a terminal in colour and with the source line.
void print_finding(Output& output, const Finding& finding);

}  // namespace kfast
