#pragma once

#include "kfast/apply.h"
#include "merge/ownership.h"

namespace kfast {

/// The options of an apply, and what follows from them. A diff is a server dry run that keeps both sides.
struct ApplyJob : ApplyOptions {
  bool is_diff = false;

  [[nodiscard]] bool writes() const { return dry_run == DryRun::none; }
  [[nodiscard]] bool judges_everything() const { return dry_run == DryRun::client || check_first; }
  /// A server-side apply needs no live object, unless someone wants to know what it changes.
  [[nodiscard]] bool reads_live() const {
    return !server_side || exact_outcomes || check_first || is_diff || (!writes() && keep_objects);
  }
  [[nodiscard]] std::string_view manager() const {
    return !field_manager.empty() ? field_manager : server_side ? kServerSideManager : kClientSideManager;
  }
};

}  // namespace kfast
