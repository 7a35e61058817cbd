#pragma once

#include <chrono>

#include "cli/command.h"
#include "deploy/context.h"
#include "kfast/apply.h"
#include "kfast/validate.h"
#include "report/outcome_printer.h"

// The flags that several commands have.
namespace kfast::cli {

using Flags = std::vector<Flag>;

/// One list after the other.
Flags joined(std::initializer_list<Flags> lists);

/// Where manifests come from.
Flags input_flags(Input& input);
/// What validate and plan judge by.
Flags judging_flags(ValidateOptions& to);
/// What apply and diff share.
Flags merging_flags(ApplyOptions& options);
/// What plan and deploy share.
Flags release_flags(DeployOptions& to);
/// How apply and deploy wait.
Flags readiness_flags(ApplyOptions& to);
/// `-o`, and what goes with its formats that print objects.
Flags printing_flags(OutcomePrinter::Style& style);

Flag applyset_namespace_flag(std::string& name);
Flag feature_gates_flag(std::vector<std::string>& settings);
Flag ignore_rule_flag(std::vector<std::string>& ids);
Flag dry_run_flag(std::string& choice);
DryRun to_dry_run(std::string_view choice);
Flag cascade_flag(std::string& choice);
Deletion::Cascade to_cascade(std::string_view choice);
/// A duration such as `90s` or `2m`; a bare number counts seconds.
Result<std::chrono::milliseconds> parse_timeout(std::string_view flag, const std::string& text);

}  // namespace kfast::cli
