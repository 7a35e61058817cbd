#pragma once

#include "cluster/http.h"
#include "plan/change.h"
#include "plan/target.h"

namespace kfast {

/// What goes into the URL of each write of a run.
struct WriteOptions {
  std::string_view manager;
  std::string_view subresource;
  Validation validation = Validation::strict;
  bool is_dry_run = false;
};

/// The request that carries out a change.
Request request_for(const Target& target, const Change& change, const WriteOptions& options);

/// A forced or plain server-side apply of something other than a manifest.
Request apply_request(const Target& target, std::string body, std::string_view manager, bool forces);

}  // namespace kfast
