#pragma once

#include "plan/graph.h"
#include "run/session.h"
#include "run/sink.h"

namespace kfast {

/// Where the executor gets each target's change.
class ChangeSource {
 public:
  virtual ~ChangeSource() = default;

  /// Called at the target's turn, and again for each retry. If it gives the refusal of an earlier read, it
  /// sets `history.tried_at` to the time of that.
  virtual Task<Answer<Change>> take(const Target& target, History& history) = 0;

  /// The sink has taken the change.
  virtual void accept(const Target& /*target*/, const Receipt& /*receipt*/) {}

  /// The refusal is final. Gives the target its outcome.
  virtual Task<> give_up(const Target& target, const Refusal& refusal) = 0;
};

class Replacer;

/// `stop` lets the stage end, and leaves the targets of later stages open.
enum class OnFailure : std::uint8_t { go_on, stop };

/// Takes each open target of the graph to its outcome: gets its change when it is its turn, hands that to
/// the sink, and follows the retry policy. Without a replacer, nothing is deleted to be made anew.
Task<> execute(Session& session, const Graph& graph, ChangeSource& changes, Sink& sink,
               Replacer* replacer = nullptr, OnFailure on_failure = OnFailure::go_on);

}  // namespace kfast
