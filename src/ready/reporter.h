#pragma once

#include <deque>

#include "manifest/secrets.h"
#include "ready/awaited.h"
#include "ready/inspector.h"

namespace kfast::ready {

/// Tells the user about a wait. The values of the input's Secrets are masked in all that the cluster said.
class Reporter {
 public:
  Reporter(Session& session, Inspector& inspector);

  void tell_progress(const std::vector<Awaited*>& all) const;
  void tell_warning(const Awaited& awaited) const;
  /// An error for each that is not ready, with all that can be found out about the first of them.
  Task<> tell_failures(const std::vector<Awaited*>& all, bool has_timed_out);
  /// For the observer. `awaited` is null for a target that needed no wait.
  void tell_readiness(const Target& target, const Awaited* awaited, bool is_skipped,
                      Clock::time_point start) const;

 private:
  Task<> look_closely(Awaited& awaited, std::string& log);
  [[nodiscard]] std::string masked(std::string text) const;

  Session& session_;
  Inspector& inspector_;
  std::deque<SecretMask> masks_;
};

}  // namespace kfast::ready
