#pragma once

#include <vector>

#include "cel/syntax.h"

namespace kfast::cel {

/// One evaluation of a resolved expression.
class Evaluator {
 public:
  Evaluator(std::span<const Datum> values, Workspace& workspace) : values_(values), workspace_(workspace) {}

  Datum evaluate(const Node& node);

 private:
  Datum access(const Node& node);
  Datum access_any(const Node& node, Datum container);
  Datum call(const Node& node);
  Datum compare_two(const Node& node);
  Datum chain(const Node& node);
  Datum aggregate(const Node& node);

  // In loops.cc.
  Datum loop(const Node& node);
  Datum map_optional(const Node& node, const Datum& optional);
  Datum quantify(const Node& node, const Datum& range);
  Datum collect(const Node& node, const Datum& range);
  void bind_variables(const Node& node, const Datum& range, std::size_t index);

  Datum& local(std::size_t slot) { return locals_[slot - values_.size()]; }
  [[nodiscard]] std::size_t reads_so_far() const {
    return workspace_.reads() ? workspace_.reads()->size() : 0;
  }
  void forget_reads_after(std::size_t count) {
    if (workspace_.reads() != nullptr) workspace_.reads()->resize(count);
  }

  std::span<const Datum> values_;
  std::vector<Datum> locals_;  // The variables of loops, whose slots follow those of the values.
  Workspace& workspace_;
};

/// `&&` and `||` over any number of operands: one that decides makes the failures of others void.
class Junction {
 public:
  explicit Junction(bool decisive) : decisive_(decisive), result_(Datum::of_bool(!decisive)) {}

  /// False once the result is settled.
  bool add(const Datum& operand);
  [[nodiscard]] Datum result() const { return result_; }

 private:
  bool decisive_;
  Datum result_;
};

/// The datum if it is a bool or a failure, else an error.
Datum as_condition(const Datum& datum);

}  // namespace kfast::cel
