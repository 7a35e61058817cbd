#pragma once

#include "apply/remover.h"

namespace kfast {

struct DeleteOptions {
  Input input;
  Connection connection;
  Removal removal;
  bool warnings_as_errors = false;
  std::stop_token stop;
};

/// Does what `kfast delete` does.
RunSummary delete_objects(const DeleteOptions& options, const Observer& observer);

}  // namespace kfast
