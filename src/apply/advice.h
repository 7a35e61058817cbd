#pragma once

#include <span>

#include "base/result.h"
#include "cluster/status.h"
#include "kfast/finding.h"

// The server's words stay in a finding, since scripts look for them. These add what it leaves unsaid.
namespace kfast {

/// What to do about a refusal; empty if its message says so already.
std::string_view advice_for(const Refusal& refusal);

/// The same for a refusal that ends the run: `what` failed, why, and the advice.
[[nodiscard]] tl::unexpected<Error> refused(std::string_view what, const Refusal& refusal);

/// For a manifest that the server could not read, it often names no field. `own` is what kfast finds
/// in it, of which the one that the server means gives `finding` its place and its hint.
void pin_down(Finding& finding, std::span<const Finding> own);

}  // namespace kfast
