#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cel/datum.h"
#include "cel/fault.h"

namespace kfast::cel {

struct Overload;
class Pattern;
class PatternCache;

/// The forms of expression, each with its children.
enum class Form : std::uint8_t {
  constant,
  name,         ///< One that nothing declares, once names are resolved.
  variable,     ///< The value in `slot`.
  select,       ///< Operand; `name` is the field.
  has,          ///< As select.
  index,        ///< Operand, key.
  call,         ///< Arguments, the receiver of a method first. Operators are calls too.
  all_of,       ///< Two or more operands of `&&`.
  any_of,       ///< Two or more operands of `||`.
  conditional,  ///< Condition, then, else.
  list,         ///< Items.
  map,          ///< Keys and values by turns. With a `name`, the fields of an object of that type.
  loop,         ///< Range, perhaps a filter, body. The variables take `slot` and the next.
};

/// What a loop makes of the values of its body.
enum class Fold : std::uint8_t {
  all,
  exists,
  exists_one,
  filter,
  to_list,
  to_map,
  merge_maps,
  sort_by,
  optional_map,
  optional_flat_map,
  bind,  ///< `cel.bind`: the variable is the whole of the first child.
};

/// Calls that the evaluator settles without looking for an overload, where the arguments allow.
enum class Shortcut : std::uint8_t { none, negation, equals, differs, in_nothing, or_optional, or_value };

struct Node {
  Form form = Form::constant;
  Fold fold = Fold::all;
  Shortcut shortcut = Shortcut::none;
  bool is_method = false;
  bool is_optional = false;      ///< `a.?b` or `a[?b]`.
  bool may_be_left_out = false;  ///< `[?a]`, or the value in `{?a: b}`.
  std::uint16_t height = 1;
  std::uint32_t offset = 0;
  std::string name;
  Datum constant;  ///< Also of a list whose items are all constants.
  std::vector<Node> children;
  std::vector<std::string> variables;

  // Set when names are resolved.
  std::size_t slot = 0;
  std::vector<const Overload*> overloads;           ///< The checker keeps only those that fit.
  std::shared_ptr<const Pattern> pattern;           ///< A regular expression that is given as a constant.
  std::shared_ptr<PatternCache> computed_patterns;  ///< For one that is not.

  const Type* type = nullptr;  ///< Set by the checker.
};

/// The API server's own limits, so nothing that it takes is beyond ours.
constexpr std::size_t kMaxExpressionCharacters = 100'000;
constexpr std::size_t kMaxExpressionDepth = 250;

/// The text of constants is kept in `arena`.
Compiled<Node> parse(std::string_view source, Arena& arena);

/// Turns a call such as `has(a.b)` or `a.all(x, p)` into the form that it stands for. Other calls stay.
Compiled<> expand_macro(Node& call);

}  // namespace kfast::cel
