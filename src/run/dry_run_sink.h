#pragma once

#include <set>

#include "run/server_sink.h"

namespace kfast {

/// Asks the server what it would do. What needs a Namespace or CRD that the input brings stays local.
class DryRunSink : public ServerSink {
 public:
  DryRunSink(Session& session, WriteOptions options, bool keeps_objects = false);

  [[nodiscard]] bool is_local(const Target& /*target*/, bool lacks_prerequisite) const override {
    return lacks_prerequisite;
  }
  Task<Answer<Receipt>> submit(const Target& target, Change& change, Attempts& attempts) override;

  /// Says how many objects the server did not see, if any.
  void report_local_count();

 private:
  void compare(const Target& target, const Change& change, Receipt& receipt);

  std::size_t local_count_ = 0;
};

}  // namespace kfast
