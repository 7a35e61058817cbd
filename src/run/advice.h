#pragma once

#include <span>

#include "base/result.h"
#include "cluster/refusal.h"
#include "plan/target.h"

// Words a refusal for the user. The server's words stay, since scripts look for them, and get advice.
namespace kfast {

/// The server's message, as far as it is safe to show.
std::string reason_for(const Target& target, const Refusal& refusal);

/// The error of a target that the server refused.
Finding finding_for(const Target& target, const Refusal& refusal);

/// For a refusal that ends the run: `what` failed, why, and the advice.
[[nodiscard]] tl::unexpected<Error> refused(std::string_view what, const Refusal& refusal,
                                            const Target* target = nullptr);

/// For a manifest that the server could not read, it often names no field. `own` is what kfast finds
/// in it, of which the one that the server means gives `finding` its place and its hint.
void pin_down(Finding& finding, const Refusal& refusal, std::span<const Finding> own);

}  // namespace kfast
