#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "cel/passes.h"

// Follows the server's estimate of a rule's worst cost. Where that differs between versions, or hangs on
// a size that we do not track, this takes the lower figure.
namespace kfast::cel {
namespace {

// What the server assumes for a size that it does not know.
constexpr double kUnboundedSize = 0x1p64;

struct Estimate {
  double cost = 0;
  double size = 0;
  const Type* place = nullptr;  ///< The schema's type, if the expression is a path into a variable.
};

Estimate estimate_at(const Type* place, double cost) {
  return {cost, place == nullptr ? 0 : static_cast<double>(place->max_size), place};
}

double scan_cost(double size) { return std::ceil(size / 10); }

bool is_text_type(const Type* type) {
  return type != nullptr && (type->kind == Kind::string || type->kind == Kind::bytes);
}

bool has_size(const Type* type) {
  if (type->kind == Kind::optional) return has_size(type->element);
  return is_text_type(type) || type->kind == Kind::list || type->kind == Kind::map;
}

bool has_unbounded_result(const Node& call) {
  if (call.name == "string")
    return call.children[0].type->kind != Kind::bytes && call.children[0].type->kind != Kind::dyn;
  return has_size(call.type) &&
         is_one_of(call.name, {"value", "orValue", "min", "max", "format", "charAt", "getScheme", "getHost",
                               "getHostname", "getPort", "getEscapedPath"});
}

// The cost and size of a call itself.
Estimate estimate_function(const Node& call, std::span<const Estimate> arguments) {
  const std::string_view name = call.name;
  if (arguments.empty()) return {1};
  const double first = arguments[0].size;
  const double second = arguments.size() > 1 ? arguments[1].size : 0;
  const Type* receiver = call.children[0].type;
  const bool on_text = is_text_type(receiver);
  if (name == "+" && (on_text || receiver->kind == Kind::list))
    return {on_text ? scan_cost(first + second) : 1, first + second};
  if (is_one_of(name, {"==", "!="}) || (on_text && is_one_of(name, {"<", "<=", ">", ">="}))) {
    return {has_size(receiver) ? scan_cost(std::min(first, second)) : 0};
  }
  if (name == "in") return {call.children[1].type->kind == Kind::list ? second : 1};
  if (is_one_of(name, {"startsWith", "endsWith"})) return {scan_cost(second)};
  if (name == "contains") return {scan_cost(first) * scan_cost(second)};
  if (call.is_method && is_one_of(name, {"matches", "find", "findAll"}))
    return {scan_cost(first + 1) * std::ceil(second / 4), first};
  if (is_one_of(name, {"lowerAscii", "upperAscii", "substring", "trim"})) return {scan_cost(first), first};
  if (name == "replace") return {scan_cost(2 * first), first};
  if (name == "split") return {scan_cost(2 * first), arguments.size() == 2 ? first : 0};
  if (on_text && is_one_of(name, {"url", "format", "bytes", "quantity", "isQuantity", "ip", "isIP", "cidr",
                                  "isCIDR", "semver", "isSemver"})) {
    return {scan_cost(first)};
  }
  if (name == "ip.isCanonical") return {scan_cost(2 * first)};
  if (name == "validate") return {32 * scan_cost(second)};
  const Type* item = arguments[0].place ? arguments[0].place->element : nullptr;
  const double item_size = is_text_type(item) ? static_cast<double>(item->max_size) : 0;
  if (name == "join") return {scan_cost(first * item_size), first * item_size};
  if (is_one_of(name, {"isSorted", "sum", "min", "max", "indexOf", "lastIndexOf"})) {
    if (receiver->kind != Kind::list) return {scan_cost(first)};
    return {first * (1 + scan_cost(item_size))};
  }
  if (name.starts_with("sets.")) return {1 + first * second * (name == "sets.equivalent" ? 2 : 1)};

  return {is_one_of(name, {"bytes", "string", "strings.quote"}) ? 0.0 : 1.0};
}

class Estimator {
 public:
  explicit Estimator(std::span<const Type* const> variables) : places_(variables.begin(), variables.end()) {}

  Estimate estimate(const Node& node) {
    Estimate whole = estimate_form(node);
    whole.cost = std::min(whole.cost, kUnboundedSize);
    return whole;
  }

 private:
  Estimate estimate_form(const Node& node) {
    if (node.form == Form::variable) return estimate_at(places_[node.slot], 1);
    if (node.form == Form::loop) return loop(node);
    std::vector<Estimate> parts;
    double cost = 0;
    for (const Node& child : node.children) cost += parts.emplace_back(estimate(child)).cost;
    switch (node.form) {
      case Form::constant:
        return {0, node.constant.is(Kind::string)
                       ? static_cast<double>(count_characters(node.constant.text()))
                       : 0};
      case Form::select:
      case Form::index:
        return access(node, parts[0].place, cost);
      case Form::call: {
        const Estimate own = estimate_function(node, parts);
        return {cost + own.cost, has_unbounded_result(node) ? kUnboundedSize : own.size};
      }
      case Form::conditional:
        return {parts[0].cost + std::max(parts[1].cost, parts[2].cost),
                std::max(parts[1].size, parts[2].size)};
      case Form::list:
        return {cost + 10, static_cast<double>(parts.size())};
      case Form::map:
        return {cost + 30, static_cast<double>(parts.size()) / 2};
      default:
        return {cost};
    }
  }

  static Estimate access(const Node& node, const Type* place, double cost) {
    const Kind operand = node.children[0].type->kind;
    if (node.form == Form::select && node.is_optional)
      return {cost + 1, has_size(node.type) ? kUnboundedSize : 0};
    if (node.form == Form::select && operand != Kind::object && operand != Kind::map) return {cost};
    if (place == nullptr || node.is_optional || operand == Kind::optional) return {cost + 1};
    // The server finds the bounds of `map['key']` and `a.__if__`, but not of `map.key` and `a.if`.
    if (node.form == Form::select && (operand == Kind::map || is_reserved_word(node.name)) &&
        is_text_type(node.type))
      return {cost + 1, kUnboundedSize};
    return estimate_at(
        node.form == Form::index ? place->element : place->property(unescape_property(node.name)), cost + 1);
  }

  Estimate loop(const Node& node) {
    const Estimate range = estimate(node.children[0]);
    const Kind kind = range.place == nullptr ? Kind::dyn : range.place->kind;
    places_.resize(node.slot);
    places_.resize(node.slot + 2);
    if (kind == Kind::list || (kind == Kind::map && node.variables.size() == 2)) {
      places_[node.slot + node.variables.size() - 1] = range.place->element;
    }
    double step = 0;
    for (std::size_t i = 1; i < node.children.size(); ++i) step += estimate(node.children[i]).cost;
    // The server spells a loop out with a variable for its result, and counts those steps too.
    switch (node.fold) {
      case Fold::all:
        return {range.cost + 1 + range.size * (step + 3)};
      case Fold::exists:
        return {range.cost + 1 + range.size * (step + 4)};
      case Fold::exists_one:
        return {range.cost + 2 + range.size * (step + 2)};
      case Fold::filter:
        return {range.cost + 11 + range.size * (step + 13), range.size};
      case Fold::to_list:
        return {range.cost + 11 + range.size * (step + 12), range.size};
      case Fold::optional_map:
      case Fold::optional_flat_map:
        return {range.cost + step};
      default:
        return {range.cost + range.size * step};
    }
  }

  std::vector<const Type*> places_;
};

}  // namespace

double estimate_cost(const Node& root, std::span<const Type* const> variables) {
  return Estimator(variables).estimate(root).cost;
}

}  // namespace kfast::cel
