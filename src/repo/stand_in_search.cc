#include "repo/stand_in_search.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "repo/stand_ins.h"

namespace kfast::repo {
namespace {

constexpr std::size_t kMostTries = 1000;
// Fewer tries for a large object.
constexpr std::size_t kMostValuesJudged = 500'000;
constexpr std::size_t kMostBorrowed = 60;

std::size_t count_values(Value value) {
  std::size_t count = 1;
  for (const Value item : value.items()) count += count_values(item);
  for (const Member& member : value.members()) count += count_values(member.value);
  return count;
}

// What is written out under the key: the name of a volume, the value of a label, a port. With no key, all
// that is written out.
void borrow_values(Value value, std::string_view key, std::string_view key_here, std::vector<Value>& found) {
  for (const Value item : value.items()) borrow_values(item, key, key_here, found);
  for (const Member& member : value.members()) borrow_values(member.value, key, member.name(), found);
  const bool is_plain = value.is_number() || (value.is_string() && !has_variable(value.text()));
  if (is_plain && (key.empty() || key == key_here) && found.size() < kMostBorrowed &&
      std::ranges::count(found, value) == 0)
    found.push_back(value);
}

class StandInSearch {
 public:
  StandInSearch(UnknownValues& unknowns, const Object& object, const Judge& judge)
      : unknowns_(unknowns), object_(object), judge_(judge), faults_(faults()) {}

  void run() {
    if (faults_.empty()) return;
    tries_left_ = std::min(kMostTries, kMostValuesJudged / count_values(object_.root));
    std::vector<std::pair<std::size_t, Unknown*>> nearest;
    for (Unknown& one : unknowns_.all) {
      if (one.stand_in.exists()) nearest.emplace_back(nearness(one), &one);
    }
    std::stable_sort(nearest.begin(), nearest.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    try_labels_together();
    for (const bool is_last_resort : {false, true}) {
      for (const auto& entry : nearest) {
        if (tries_left_ > 0 && may_help(*entry.second)) try_others(*entry.second, is_last_resort);
      }
    }
  }

 private:
  struct Fault {
    bool is_error;
    std::string field;
    std::string rule;
    bool is_excused;

    bool operator<(const Fault& other) const {
      return std::tie(is_error, field, rule) < std::tie(other.is_error, other.field, other.rule);
    }
  };
  using Faults = std::set<Fault>;

  static bool has_fewer(const Faults& now, const Faults& before) {
    return now.size() < before.size() && std::ranges::includes(before, now, std::less());
  }
  static Faults errors_among(Faults faults) {
    std::erase_if(faults, [](const Fault& one) { return !one.is_error; });
    return faults;
  }

  [[nodiscard]] Faults faults() const {
    Arena arena;
    Object filled = object_;
    filled.root = unknowns_.filled_root(arena);
    Faults all;
    for (const Finding& one : judge_.check(filled, filled.root)) {
      if (one.severity != Severity::note)
        all.insert({one.severity == Severity::error, one.field, one.rule, unknowns_.excuses(one)});
    }
    return all;
  }

  [[nodiscard]] std::size_t nearness(const Unknown& unknown) const {
    std::size_t longest = 0;
    for (const auto& [is_error, field, rule, is_excused] : faults_)
      longest =
          std::max<std::size_t>(longest, std::ranges::mismatch(field, unknown.path).in1 - field.begin());
    return longest;
  }

  // An excused fault is worth mending too, since it may keep other rules from running.
  [[nodiscard]] bool may_help(const Unknown& unknown) const {
    return std::ranges::any_of(faults_, [&](const Fault& fault) {
      return !fault.is_excused || is_field_within(fault.field, unknown.path);
    });
  }

  bool has_improved() {
    if (tries_left_ == 0) return false;
    --tries_left_;
    Faults now = faults();
    // A warning is a fair price for an error.
    if (!has_fewer(now, faults_) && !has_fewer(errors_among(now), errors_among(faults_))) return false;
    faults_ = std::move(now);
    return true;
  }

  void try_others(Unknown& unknown, bool is_last_resort) {
    std::vector<Value> borrowed;
    // A Secret's value must not move to where findings show it.
    if (!object_.may_be_secret())
      borrow_values(object_.root, is_last_resort ? "" : unknown.key, "", borrowed);
    std::vector<Value> others = is_last_resort ? std::vector<Value>() : other_stand_ins(unknown.schema);
    others.insert(others.begin(), borrowed.begin(), borrowed.end());
    for (const Value other : others) {
      if (!may_stand_in(other, unknown.schema, unknown.filled)) continue;
      if (!may_help(unknown)) return;
      const Value before = std::exchange(unknown.stand_in, other);
      if (!has_improved()) unknown.stand_in = before;
    }
  }

  // A selector fails as one for any number of labels that differ.
  void try_labels_together() {
    std::vector<std::pair<Unknown*, Value>> before;
    for (Unknown& one : unknowns_.all) {
      const bool is_label = is_field_within(one.path, "spec.selector") ||
                            is_field_within(one.path, "spec.template.metadata.labels");
      if (!is_label || !one.stand_in.is_string() || before.size() == kMostBorrowed) continue;
      const Value selected = object_.root["spec"]["selector"]["matchLabels"][one.key];
      const Value label = object_.root["spec"]["template"]["metadata"]["labels"][one.key];
      const Value known = has_variable(selected.text()) ? label : selected;
      if (known.is_string())
        before.emplace_back(
            &one, std::exchange(one.stand_in, has_variable(known.text()) ? Value::of_string("a") : known));
    }
    if (before.empty() || has_improved()) return;
    for (const auto& [unknown, value] : before) unknown->stand_in = value;
  }

  UnknownValues& unknowns_;
  const Object& object_;
  const Judge& judge_;
  Faults faults_;
  std::size_t tries_left_ = 0;
};

}  // namespace

void improve_stand_ins(UnknownValues& unknowns, const Object& object, const Judge& judge) {
  StandInSearch(unknowns, object, judge).run();
}

}  // namespace kfast::repo
