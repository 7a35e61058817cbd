#pragma once

#include "apply/item.h"
#include "apply/job.h"

// The write requests of the verbs.
namespace kfast {

/// A request that carries out the item's step. `probe` makes it a strict dry run.
Request step_request(const Item& item, const ApplyJob& job, bool probe = false);

/// A server-side apply of something other than a manifest.
Request apply_request(std::string path, std::string body, std::string_view manager, bool forces);

/// With `item.uid`, it holds only for the object that has it.
Request delete_request(const Item& item, const Deletion& deletion, bool is_dry_run);

}  // namespace kfast
