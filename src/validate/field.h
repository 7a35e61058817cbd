#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/rule.h"
#include "kfast/finding.h"
#include "value/value.h"

namespace kfast {

class Field;

/// Each report searches the tree, so a hopeless object must not make many.
constexpr std::size_t kMostProblems = 100;

struct Problem {
  Severity severity = Severity::error;
  std::string field;
  std::uint32_t offset = kNoOffset;
  std::string message;
  std::string hint;
  Rule rule = Rule::invalid_value;
};

/// What is wrong with one tree. Checks carry no path along: it is found by searching the tree, and
/// only once there is something to report.
class Problems {
 public:
  explicit Problems(Value root) : root_(root) {}
  Problems(const Problems&) = delete;

  Field root();
  [[nodiscard]] bool has_errors() const;
  [[nodiscard]] std::vector<Problem>& all() { return problems_; }

 private:
  friend class Field;

  Value root_;
  std::vector<Problem> problems_;
  std::size_t errors_ = 0;
};

/// A place in an object under check, whether or not a value stands there. Cheap to copy, and valid as
/// long as its Problems. As for the server, null is the same as absent.
class Field {
 public:
  template <class Element>
  class Children;
  struct Entry;

  [[gnu::always_inline]] Field operator[](std::string_view key) const {
    if (const Member* member = value().find(key)) return {problems_, &member->value};
    Field missing = *this;
    if (!is_missing()) missing.missing_key_ = key;
    return missing;
  }
  /// The item at `index`, which must exist.
  [[nodiscard]] Field at(std::size_t index) const { return {problems_, &value().items()[index]}; }
  /// For a range-based loop over a list.
  [[nodiscard]] Children<Value> items() const;
  /// The same over a map: `for (const auto [key, field] : labels.entries())`.
  [[nodiscard]] Children<Member> entries() const;

  [[nodiscard]] Value value() const { return is_missing() ? Value() : *nearest_; }
  [[nodiscard]] bool is_set() const { return value().is_set(); }
  /// Unset, or an empty string, list or map.
  [[nodiscard]] bool is_empty() const {
    return value().is_string() ? text().empty() : size() == 0 && !value().is_number() && !value().is_bool();
  }
  [[nodiscard]] bool is_true() const { return value().is_true(); }
  [[nodiscard, gnu::always_inline]] std::string_view text() const { return value().text(); }
  /// With the default that the server gives an empty string.
  [[nodiscard]] std::string_view text_or(std::string_view fallback) const {
    return text().empty() ? fallback : text();
  }
  [[nodiscard]] std::int64_t integer(std::int64_t if_unset = 0) const { return value().integer(if_unset); }
  [[nodiscard]] std::size_t size() const { return value().size(); }

  /// Reports that the server would refuse this field. The message follows the field's path:
  /// `port.reject("must be between 1 and {}", 65535)`. The path ends at the first key that is missing.
  template <class... Args>
  [[gnu::cold]] void reject(Rule rule, fmt::format_string<Args...> format, Args&&... args) const {
    report(Severity::error, rule, fmt::format(format, std::forward<Args>(args)...));
  }
  /// The same under Rule::invalid_value.
  template <class... Args>
  [[gnu::cold]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    report(Severity::error, Rule::invalid_value, fmt::format(format, std::forward<Args>(args)...));
  }
  [[gnu::cold]] void report(Severity severity, Rule rule, std::string message, std::string hint = {}) const;
  /// In the whole tree. For a check that makes sense only if the one before it found nothing.
  [[nodiscard]] std::size_t errors_so_far() const { return problems_->errors_; }

 private:
  friend class Problems;

  Field(Problems* problems, const Value* value) : problems_(problems), nearest_(value) {}
  [[nodiscard]] bool is_missing() const { return missing_key_.data() != nullptr; }

  Problems* problems_;
  const Value* nearest_;          // The value itself, or else the innermost one around its place.
  std::string_view missing_key_;  // The first key on the way here that the object lacks.
};

struct Field::Entry {
  std::string_view key;
  Field field;
};

template <class Element>
class Field::Children {
 public:
  Children(Problems* problems, std::span<const Element> rest)
      : problems_(problems), next_(rest.data()), end_(rest.data() + rest.size()) {}

  [[nodiscard]] Children begin() const { return *this; }
  [[nodiscard]] const Element* end() const { return end_; }
  bool operator!=(const Element* end) const { return next_ != end; }
  void operator++() { ++next_; }
  auto operator*() const {
    if constexpr (std::is_same_v<Element, Member>) {
      return Entry{next_->name(), Field(problems_, &next_->value)};
    } else {
      return Field(problems_, next_);
    }
  }

 private:
  Problems* problems_;
  const Element* next_;
  const Element* end_;
};

inline Field Problems::root() { return {this, &root_}; }
inline Field::Children<Value> Field::items() const { return {problems_, value().items()}; }
inline Field::Children<Member> Field::entries() const { return {problems_, value().members()}; }

}  // namespace kfast
