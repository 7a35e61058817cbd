#pragma once

namespace kfast::cli {

/// From now on, running out of memory or of threads ends the process with an error line and this status,
/// which is 1 or 2. Nothing can be unwound safely then, since other threads and requests are under way.
void exit_when_out_of_memory(int status);

}  // namespace kfast::cli
