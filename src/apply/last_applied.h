#pragma once

#include "kfast/apply.h"

namespace kfast {

struct LastAppliedOptions {
  Input input;
  /// In place of the input: `TYPE NAME...`, or `TYPE/NAME...`.
  std::vector<std::string> names;
  Connection connection;
  DryRun dry_run = DryRun::none;
  bool creates_annotation = false;
  bool warnings_as_errors = false;
  std::stop_token stop;
};

/// Each outcome's `object` is the text of the annotation.
RunSummary view_last_applied(const LastAppliedOptions& options, const Observer& observer);

/// Makes each manifest its object's annotation and changes nothing else. Writes none if one cannot be.
RunSummary set_last_applied(const LastAppliedOptions& options, const Observer& observer);

}  // namespace kfast
