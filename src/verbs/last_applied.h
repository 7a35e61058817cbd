#pragma once

#include "run/caller.h"

namespace kfast {

struct LastAppliedOptions {
  Input input;
  /// In place of the input: `TYPE NAME...`, or `TYPE/NAME...`.
  std::vector<std::string> names;
  DryRun dry_run = DryRun::none;
  bool creates_annotation = false;
};

/// Each outcome's `object` is the text of the annotation.
RunSummary view_last_applied(const Caller& caller, const LastAppliedOptions& options);

/// Makes each manifest its object's annotation and changes nothing else. Writes none if one cannot be.
RunSummary set_last_applied(const Caller& caller, const LastAppliedOptions& options);

}  // namespace kfast
