#pragma once

#include "deploy/context.h"
#include "kfast/validate.h"
#include "review/review.h"
#include "run/caller.h"

namespace kfast {

struct ReviewOptions {
  /// The input, and what it is judged by. The schemas, the version and `given` are only for two revisions.
  ValidateOptions checks;
  /// How it would be written. Without an `applyset`, that is by an apply.
  DeployOptions deploy;
  // The earlier revision. With neither, the cluster takes its place.
  std::string from;
  std::string from_git;

  [[nodiscard]] bool has_set() const { return !deploy.applyset.empty(); }
  [[nodiscard]] bool is_offline() const { return !from.empty() || !from_git.empty(); }
};

/// Says what an apply or a deploy would change, and sends no write. The run fails if something would be
/// refused, or the review is not complete.
RunSummary review_input(const Caller& caller, const ReviewOptions& options, review::Review& review);

}  // namespace kfast
