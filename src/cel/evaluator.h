#pragma once

#include <vector>

#include "cel/syntax.h"

namespace kfast::cel {

/// One evaluation of a resolved expression.
class Evaluator {
 public:
  Evaluator(std::span<const Datum> values, Workspace& workspace)
      : slots_(values.begin(), values.end()), workspace_(workspace) {}

  Datum evaluate(const Node& node);

 private:
  Datum access(const Node& node);
  Datum call(const Node& node);
  Datum chain(const Node& node);
  Datum aggregate(const Node& node);

  // In loops.cc.
  Datum loop(const Node& node);
  Datum map_optional(const Node& node, const Datum& optional);
  Datum quantify(const Node& node, const Datum& range);
  Datum collect(const Node& node, const Datum& range);
  void bind_variables(const Node& node, const Datum& range, std::size_t index);

  std::vector<Datum> slots_;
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
