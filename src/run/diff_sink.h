#pragma once

#include "run/dry_run_sink.h"

namespace kfast {

/// A server dry run that keeps both sides of each change, and needs no right to delete.
class DiffSink final : public DryRunSink {
 public:
  /// As JSON; empty where there is no object.
  struct Sides {
    const Target* target = nullptr;
    Outcome::Action action = Outcome::Action::unchanged;
    std::string before;
    std::string after;
  };

  DiffSink(Session& session, const WriteOptions& options) : DryRunSink(session, options, true) {}

  /// So is an object that needs a role, account or class which the input would create.
  [[nodiscard]] bool is_local(const Target& target, bool lacks_prerequisite) const override {
    return lacks_prerequisite || lacking_.contains(&target);
  }
  Task<Answer<Receipt>> submit(const Target& target, Change& change, Attempts& attempts) override;

  [[nodiscard]] std::vector<Sides>& sides() { return sides_; }

 private:
  std::set<std::string_view> new_names_;
  std::set<const Target*> lacking_;
  std::vector<Sides> sides_;
};

}  // namespace kfast
