#pragma once

#include "run/admission_wait.h"
#include "run/server_sink.h"

namespace kfast {

/// Changes the cluster, and keeps the session's write log.
class WriteSink final : public ServerSink {
 public:
  WriteSink(Session& session, const WriteOptions& options, bool keeps_objects = false)
      : ServerSink(session, options, keeps_objects),
        admission_(session, options),
        has_looked_(session.scheduler) {}

  [[nodiscard]] bool writes() const override { return true; }
  [[nodiscard]] bool is_local(const Target& /*target*/, bool /*lacks_prerequisite*/) const override {
    return false;
  }
  Task<Answer<Receipt>> submit(const Target& target, Change& change, Attempts& attempts) override;

 private:
  void record(const Target& target, const Receipt& receipt);
  Task<> look_for_crd_progress();

  AdmissionWait admission_;
  std::set<const Target*> unestablished_;  // CRDs that this run wrote.
  Clock::time_point crds_due_at_;
  bool is_looking_ = false;
  Condition has_looked_;
};

}  // namespace kfast
