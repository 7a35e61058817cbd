#include "kfast/apply.h"

#include "verbs/apply.h"

namespace kfast {

RunSummary apply(const ApplyOptions& options, const Observer& observer) {
  return apply_objects({options.connection, observer, options.stop, options.warnings_as_errors}, options);
}

}  // namespace kfast
