#pragma once

#include <deque>
#include <set>
#include <span>

#include "apply/item.h"
#include "manifest/batch.h"

namespace kfast {

/// Holds a run's items, and tells the observer what became of each: in input order, as soon as all
/// before it are known.
class Ledger {
 public:
  Ledger(const Observer& observer, bool warnings_as_errors)
      : observer_(observer), warnings_as_errors_(warnings_as_errors) {}

  /// What the reader found; each is told before the item that it precedes.
  void add_remarks(std::span<const Batch::Remark> remarks);
  Item& add_item();
  [[nodiscard]] std::deque<Item>& items() { return items_; }
  [[nodiscard]] std::vector<Item*> open_items();

  /// A finding about an item, at the line of `field` if it has one.
  [[nodiscard]] static Finding finding(const Item& item, Severity severity, std::string_view message,
                                       std::string_view field = {});
  [[nodiscard]] static Finding error(const Item& item, std::string_view message, std::string_view hint);
  [[nodiscard]] static Finding finding(const Item& item, const Refusal& refusal);
  /// Each text once in a run.
  void add_server_warnings(Item& item, const std::vector<std::string>& warnings);
  void add_server_warning(const std::string& text);

  void conclude(Item& item, Outcome::Action action);
  void fail(Item& item, Finding error);
  void fail(Item& item, const Refusal& refusal);
  /// For an item that the run never got to, or whose write was never answered.
  void abandon(Item& item, bool may_have_landed);

  /// Tells at once what is about the whole run, or about an item that is done.
  void report(const Finding& finding);
  void report_progress(std::vector<std::string> awaited, std::size_t done, std::size_t total) const;

  /// Ends the run: gives up the open items for `cause`, and says which they are. `deed` is "applied" or
  /// "deleted".
  void close(const std::optional<Error>& cause, bool was_cut_short, std::string_view deed);

  [[nodiscard]] bool has_errors() const { return has_errors_; }
  [[nodiscard]] bool has_succeeded() const { return !has_errors_ && !(warnings_as_errors_ && has_warnings_); }
  /// Also counts what has not been told yet.
  [[nodiscard]] bool has_found_fault() const;

  /// Whether items keep `after` once it is told.
  bool keeps_objects = false;

 private:
  void tell_what_is_known();
  void tell(Item& item);

  const Observer& observer_;
  bool warnings_as_errors_;
  std::span<const Batch::Remark> remarks_;
  std::deque<Item> items_;
  std::size_t told_ = 0;
  std::size_t done_ = 0;
  std::set<std::string> server_warnings_;
  std::set<const Item*> unanswered_;
  bool has_errors_ = false;
  bool has_warnings_ = false;
};

}  // namespace kfast
