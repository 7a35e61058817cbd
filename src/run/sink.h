#pragma once

#include "cluster/client.h"
#include "plan/change.h"
#include "plan/target.h"
#include "run/retry_policy.h"
#include "value/json_reader.h"

namespace kfast {

/// The tries for one target.
struct Attempts {
  History history;
  Tries tries;
  // What is known of writes whose answer was lost.
  bool may_have_created = false;
  std::string version_before;
};

/// What became of a change.
struct Receipt {
  Outcome::Action action = Outcome::Action::unchanged;
  JsonDocument answer;          ///< The server's, if it was asked.
  std::string object;           ///< For the outcome, if the run keeps objects.
  bool is_second_copy = false;  ///< The answer to an earlier copy of the request was lost.
};

/// Where changes go. It is all that tells an apply from a dry run or a diff.
class Sink {
 public:
  virtual ~Sink() = default;

  [[nodiscard]] virtual bool writes() const { return false; }

  /// Whether the target is to be checked and patched here. `lacks_prerequisite` if the server does not have
  /// its Namespace, or its CRD as the input has it.
  [[nodiscard]] virtual bool is_local(const Target& target, bool lacks_prerequisite) const = 0;

  /// One try. What follows a refusal is for the retry policy to say.
  virtual Task<Answer<Receipt>> submit(const Target& target, Change& change, Attempts& attempts) = 0;
};

/// A client dry run: sends nothing.
class LocalSink final : public Sink {
 public:
  [[nodiscard]] bool is_local(const Target& /*target*/, bool /*lacks_prerequisite*/) const override {
    return true;
  }
  Task<Answer<Receipt>> submit(const Target& /*target*/, Change& change, Attempts& /*attempts*/) override {
    co_return Receipt{.action = change.expected, .object = std::move(change.after)};
  }
};

}  // namespace kfast
