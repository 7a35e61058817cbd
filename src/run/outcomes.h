#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>

#include "cluster/refusal.h"
#include "kfast/apply.h"
#include "manifest/batch.h"
#include "plan/target.h"
#include "validate/ignored_rules.h"

namespace kfast {

/// Tells the observer what became of each target, as soon as all before it are known. The order is that of
/// the input, unless the run gives another.
class Outcomes {
 public:
  Outcomes(const Observer& observer, bool warnings_as_errors)
      : observer_(observer), warnings_as_errors_(warnings_as_errors) {}

  /// Only warnings and notes are left out: a run that failed must say why.
  void ignore(IgnoredRules rules) { ignored_ = std::move(rules); }
  /// What the reader found; each is told before the target that it precedes.
  void add_remarks(std::span<const Batch::Remark> remarks) { remarks_ = remarks; }
  /// Targets come in the order of their indices, and must stay where they are.
  void expect(const Target& target);
  /// Takes those that have not been told out of the order, until they are queued again or the run ends.
  void hold_back();
  void queue(const Targets& targets);
  /// Those in the order that are still open fail, since their turn will not come.
  void give_up_queued();
  /// The target is done, and has no outcome. Its findings are told now.
  void withdraw(const Target& target);

  /// To be told with its outcome. A target may be planned several times, so what it has already is left out.
  void add(const Target& target, std::vector<Finding> findings);
  void add(const Target& target, Finding finding);
  /// Each text once in a run. The target may be null.
  void add_server_warning(const Target* target, const std::string& text);
  /// For a target that the server has answered for: its warnings take the place of those that we foresaw.
  void drop_foreseen_warnings(const Target& target);

  /// Does nothing if the target is done already.
  void conclude(const Target& target, Outcome::Action action, std::string object = {});
  void fail(const Target& target, Finding error);
  /// If the whole run is over, the target stays open for `close`.
  void fail(const Target& target, const Refusal& refusal);
  /// A write for it went out and was never answered.
  void note_unanswered(const Target& target) { entries_[target.index].is_unanswered = true; }

  /// Tells at once what is about the whole run, about a target that is done, or about a long wait.
  void report(const Finding& finding);
  void report_progress(std::vector<std::string> awaited, std::size_t done, std::size_t total) const;

  /// Ends the run: gives up the open targets for `cause`, and says which they are. `participle` is "applied"
  /// or "deleted".
  void close(const std::optional<Error>& cause, bool was_cut_short, std::string_view participle);

  [[nodiscard]] bool is_done(const Target& target) const { return entries_[target.index].action.has_value(); }
  [[nodiscard]] bool is(const Target* target, Outcome::Action action) const {
    return target != nullptr && entries_[target->index].action == action;
  }
  [[nodiscard]] bool was_unanswered(const Target& target) const {
    return entries_[target.index].is_unanswered;
  }
  /// The field and message of the first error of a target that has failed.
  [[nodiscard]] std::string reason_of(const Target& target) const;
  /// How many were told before it. Nothing if it has not been told.
  [[nodiscard]] std::optional<std::size_t> position_of(const Target& target) const {
    return entries_[target.index].position;
  }
  [[nodiscard]] Targets open_targets() const;

  /// Whether a target has failed or an error was reported, told yet or not.
  [[nodiscard]] bool has_errors() const { return error_count_ > 0; }
  /// It grows with each of those.
  [[nodiscard]] std::size_t error_count() const { return error_count_; }
  [[nodiscard]] bool has_succeeded() const {
    return !has_errors() && !(warnings_as_errors_ && has_warnings_);
  }
  /// Also counts the findings that have not been told yet.
  [[nodiscard]] bool has_found_fault() const;

 private:
  struct Entry {
    const Target* target = nullptr;
    std::optional<Outcome::Action> action;
    bool is_unanswered = false;
    bool is_queued = true;
    bool is_withdrawn = false;
    std::optional<std::size_t> position;
    std::vector<Finding> findings;
    std::string object;
  };

  [[nodiscard]] bool is_ignored(const Finding& finding, const Object* object = nullptr) const;
  void tell_what_is_known();
  void tell(Entry& entry);

  const Observer& observer_;
  bool warnings_as_errors_;
  IgnoredRules ignored_;
  std::span<const Batch::Remark> remarks_;
  std::deque<Entry> entries_;
  std::deque<std::size_t> queue_;               // The indices of targets.
  std::map<std::size_t, std::string> reasons_;  // By target.
  std::size_t told_ = 0;
  std::size_t done_ = 0;
  std::set<std::string> server_warnings_;
  std::size_t error_count_ = 0;
  bool has_warnings_ = false;
};

}  // namespace kfast
