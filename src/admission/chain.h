#pragma once

#include <optional>
#include <string>
#include <vector>

#include "admission/limit_ranges.h"
#include "admission/mutating_policies.h"
#include "admission/mutating_webhooks.h"
#include "admission/pod_security.h"
#include "admission/resource_quotas.h"
#include "admission/validating_policies.h"
#include "schema/known_kinds.h"
#include "validate/judge.h"

namespace kfast::admission {

/// What one write takes of the quotas.
struct Charge {
  Usage own;
  Usage of_offspring;  ///< Of the Pods and claims that a controller makes of it.
  /// What might change either before the quota sees it, such as "the webhook a.example.com". Else empty.
  std::string own_doubt;
  std::string offspring_doubt;
};

/// The server's whole verdict on a write, short of webhooks: defaults, mutation, validation and admission in
/// their order, and then the same for the Pods that a workload will make. Safe to share between threads.
class Chain {
 public:
  struct Verdict {
    std::vector<Problem> problems;
    Charge charge;
  };

  /// What keeps Pods from starting is a note, since the server accepts the workload. Under `must_run` it is
  /// an error. The settings and the known kinds must outlive the chain.
  Chain(const Settings& settings, KnownKinds& known, const Release& release, bool must_run);

  /// `candidate` is the object as it is sent, or on an update as it is patched.
  [[nodiscard]] Verdict judge(const Judge& rules, const Request& request, Value candidate) const;

  [[nodiscard]] Severity severity_for_pods() const { return must_run_ ? Severity::error : Severity::note; }

 private:
  struct Admitted {
    Value object;
    std::string doubt;
  };

  [[nodiscard]] bool has_steps_for(const Request& request) const;
  Admitted admit(Arena& arena, const Judge& rules, const Request& request, Value sent,
                 std::vector<Problem>& problems) const;
  Admitted mutate(Arena& arena, const Judge& rules, const Request& request, Value sent,
                  std::vector<Problem>& problems) const;
  void check_needs(const Request& request, Value candidate, std::vector<Problem>& problems) const;
  void judge_offspring(Arena& arena, const Request& request, Value workload, Verdict& verdict) const;
  [[nodiscard]] Usage usage_of_old_offspring(Arena& arena, const Request& request) const;
  /// Null if the server's schema for it is not at hand.
  [[nodiscard]] const Judge* rules_for(Value offspring) const;

  const Settings& settings_;
  bool must_run_;
  std::optional<Judge> pods_;
  std::optional<Judge> claims_;
  LimitRanges limit_ranges_;
  MutatingPolicies mutating_policies_;
  MutatingWebhooks webhooks_;
  PodSecurity pod_security_;
  ValidatingPolicies validating_policies_;
  ResourceQuotas quotas_;
};

/// Turns errors into warnings that say what might still repair the object.
void allow_for_repair(std::span<Problem> problems, std::string_view doubt);

}  // namespace kfast::admission
