#pragma once

#include <deque>
#include <set>
#include <span>

#include "cluster/refusal.h"
#include "kfast/apply.h"
#include "manifest/batch.h"
#include "plan/target.h"
#include "validate/ignored_rules.h"

namespace kfast {

/// Tells the observer what became of each target: in input order, as soon as all before it are known.
class Outcomes {
 public:
  Outcomes(const Observer& observer, bool warnings_as_errors)
      : observer_(observer), warnings_as_errors_(warnings_as_errors) {}

  /// Only warnings and notes are left out: a run that failed must say why.
  void ignore(IgnoredRules rules) { ignored_ = std::move(rules); }
  /// What the reader found; each is told before the target that it precedes.
  void add_remarks(std::span<const Batch::Remark> remarks) { remarks_ = remarks; }
  /// Targets come in the order of their indices, and must stay where they are.
  void expect(const Target& target) { entries_.push_back({&target}); }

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
  [[nodiscard]] Targets open_targets() const;

  /// Whether a target has failed or an error was reported, told yet or not.
  [[nodiscard]] bool has_errors() const { return has_errors_; }
  [[nodiscard]] bool has_succeeded() const { return !has_errors_ && !(warnings_as_errors_ && has_warnings_); }
  /// Also counts the findings that have not been told yet.
  [[nodiscard]] bool has_found_fault() const;

 private:
  struct Entry {
    const Target* target = nullptr;
    std::optional<Outcome::Action> action;
    bool is_unanswered = false;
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
  std::size_t told_ = 0;
  std::size_t done_ = 0;
  std::set<std::string> server_warnings_;
  bool has_errors_ = false;
  bool has_warnings_ = false;
};

}  // namespace kfast
