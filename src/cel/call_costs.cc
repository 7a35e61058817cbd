#include "base/text.h"
#include "cel/library.h"
#include "cel/sizes.h"

// What the server charges for each function. One that is not named here costs 1.
namespace kfast::cel {
namespace {

using SizedArguments = std::span<const SizedArgument>;

// From this minor version on, Kubernetes has its own prices for `==` on its types, and a URL has a size.
constexpr int kOwnEqualitySince = 32;

Estimate scan_cost(const Size& text) { return text.most.scaled(0.1); }

Estimate match_cost(const Size& text, const Size& pattern) {
  return scan_cost(text + Size::exactly(1)) * pattern.most.scaled(0.25);
}

bool is_text_kind(Kind kind) { return kind == Kind::string || kind == Kind::bytes; }

std::optional<std::int64_t> constant_integer(const SizedArgument& argument) {
  const Node& node = *argument.node;
  if (node.form != Form::constant || !node.constant.is(Kind::integer)) return std::nullopt;
  return node.constant.integer();
}

std::optional<CallCost> operator_cost(std::string_view name, const Overload& overload, SizedArguments given) {
  if (given.size() != 2) return std::nullopt;
  const Size left = given[0].size();
  const Size right = given[1].size();
  const Kind kind = overload.parameters[1]->kind;
  if (name == "+" && kind == Kind::list) return CallCost{{1}, left + right};
  if (name == "+" && is_text_kind(kind)) return CallCost{scan_cost(left + right), left + right};
  if (name == "in" && kind == Kind::list) return CallCost{right.most};
  if (is_one_of(name, {"==", "!="}) || (is_text_kind(kind) && is_one_of(name, {"<", "<=", ">", ">="})))
    return CallCost{smaller_of(left.most, right.most).scaled(0.1)};
  if (is_one_of(name, {"startsWith", "endsWith"})) return CallCost{scan_cost(right)};
  if (name == "contains") return CallCost{scan_cost(left) * scan_cost(right)};
  if (name == "matches" && overload.is_method) return CallCost{match_cost(left, right)};
  if (name == "format") return CallCost{scan_cost(left)};
  return std::nullopt;
}

std::optional<CallCost> own_equality_cost(SizedArguments given) {
  const Kind kind = given[0].node->type->kind;
  if (kind != given[1].node->type->kind || kind < Kind::url || kind > Kind::format) return std::nullopt;
  if (kind == Kind::url) return CallCost{scan_cost(given[1].measured.value_or(Size::exactly(1)))};
  return kind == Kind::format ? CallCost{scan_cost(Size::exactly(64))} : CallCost{};
}

std::optional<CallCost> conversion_cost(std::string_view name, Kind from, const Size& size) {
  if (name == "bytes" && from == Kind::string)
    return CallCost{scan_cost(size), Size{size.least, size.most * Estimate{4}}};
  if (name == "string" && from == Kind::bytes)
    return CallCost{scan_cost(size), Size{size.least / 4, size.most}};
  if (name == "strings.quote")
    return CallCost{scan_cost(size), Size{size.least, size.most * Estimate{2}} + Size::exactly(2)};
  return std::nullopt;
}

Size size_after_replacing(const Size& text, const Size& part, const Size& replacement) {
  const auto fitting = [](const Estimate& whole, std::uint64_t each) {
    Estimate count = whole;
    count.value = whole.value / each + (whole.value % each == 0 ? 0 : 1);
    return count;
  };
  // An empty part is found around each character.
  const auto result = [&](const Estimate& whole, std::uint64_t each, const Estimate& by, bool stays) {
    if (each == 0) return (whole + 1) * by + whole;
    return stays ? whole : fitting(whole, each) * by;
  };
  const std::uint64_t longest = part.most.value;
  return {result({text.least}, longest, {replacement.least}, longest <= replacement.least).value,
          result(text.most, part.least, replacement.most, replacement.most.value <= part.least)};
}

Size size_after_joining(SizedArguments given) {
  const Size& list = given[0].for_libraries;
  const Size items = given[0].node->type->element == nullptr ? Size() : list * given[0].item;
  if (given.size() == 1) return items;
  Size gaps = list;
  if (gaps.least > 0) --gaps.least;
  if (gaps.most.value > 0) --gaps.most.value;
  return items + gaps * given[1].for_libraries;
}

std::optional<CallCost> string_function_cost(std::string_view name, SizedArguments given) {
  const Size& text = given[0].for_libraries;
  if (is_one_of(name, {"lowerAscii", "upperAscii", "substring", "trim"}))
    return CallCost{scan_cost(text), text};
  if (is_one_of(name, {"find", "findAll"}))
    return CallCost{match_cost(text, given[1].for_libraries), Size{0, text.most}};
  if (name == "replace") {
    return CallCost{text.most.scaled(0.2),
                    size_after_replacing(text, given[1].for_libraries, given[2].for_libraries)};
  }
  if (name == "split") {
    const std::optional<std::int64_t> limit = given.size() == 3 ? constant_integer(given[2]) : std::nullopt;
    return CallCost{text.most.scaled(0.2),
                    Size{0, limit ? Estimate{static_cast<std::uint64_t>(*limit)} : text.most}};
  }
  if (name != "join") return std::nullopt;
  const Size joined = size_after_joining(given);
  return CallCost{scan_cost(joined), joined};
}

std::optional<CallCost> parsing_cost(std::string_view name, const Overload& overload, SizedArguments given,
                                     int minor_version) {
  const Size& first = given[0].for_libraries;
  const Estimate last =
      overload.parameters.back()->kind == Kind::string ? scan_cost(given.back().for_libraries) : Estimate();
  if (name == "containsIP") return CallCost{last + 4};
  if (name == "containsCIDR") return CallCost{last + 7};
  if (name == "validate") return CallCost{last.scaled(32)};
  if (overload.is_method) return std::nullopt;
  if (name == "url")
    return CallCost{last, minor_version >= kOwnEqualitySince ? std::optional(first) : std::nullopt};
  if (name == "ip.isCanonical") return CallCost{first.most.scaled(0.2)};
  if (is_one_of(name, {"ip", "isIP", "cidr", "isCIDR", "quantity", "isQuantity", "semver", "isSemver"}))
    return CallCost{scan_cost(first)};
  return std::nullopt;
}

CallCost new_list_cost(const Size& size, double factor) { return {size.most.scaled(factor) + 11, size}; }

std::optional<CallCost> list_building_cost(std::string_view name, const Overload& overload,
                                           SizedArguments given) {
  const Size& list = given[0].for_libraries;
  const auto count = [&](std::size_t index, const Estimate& otherwise) {
    const std::optional<std::int64_t> number = constant_integer(given[index]);
    return number ? Estimate{static_cast<std::uint64_t>(std::max<std::int64_t>(*number, 0))} : otherwise;
  };
  const Estimate any = Size::unknown(*given.back().node).most;
  if (name == "reverse") return new_list_cost(list, 1);
  if (name == "distinct") return new_list_cost(list * list, 2);
  if (name == "sort") return cost_of_sorting(list, overload.parameters[0]->element->kind);
  if (name == "flatten")
    return new_list_cost(list, given.size() == 1 ? 1 : static_cast<double>(count(1, any).value));
  if (!is_one_of(name, {"slice", "lists.range"})) return std::nullopt;
  Estimate length = name == "slice" ? count(2, list.most) : count(0, any);
  if (name == "slice") length.value -= count(1, {}).value;  // Below zero it wraps, on the server too.
  return new_list_cost({length.value, length}, 1);
}

std::optional<CallCost> list_reading_cost(std::string_view name, SizedArguments given) {
  const Size& list = given[0].for_libraries;
  if (name.starts_with("sets."))
    return CallCost{(list * given[1].for_libraries).most.scaled(name == "sets.equivalent" ? 2 : 1) + 1};
  if (!is_one_of(name, {"isSorted", "sum", "min", "max", "indexOf", "lastIndexOf", "includes"}))
    return std::nullopt;
  const Type* item = given[0].node->type->element;
  if (item == nullptr) return CallCost{name == "includes" ? list.most : scan_cost(list)};
  return CallCost{is_text_kind(item->kind) ? list.most * (scan_cost(given[0].item) + 1) : list.most};
}

CallCost cost_of_overload(std::string_view name, const Overload& overload, SizedArguments given,
                          int minor_version) {
  // Device selectors had includes() earlier, at a small fixed price.
  if (given.empty() || (name == "includes" && minor_version < kIncludesSince)) return {};
  std::optional<CallCost> cost;
  if (name == "==" && minor_version >= kOwnEqualitySince) cost = own_equality_cost(given);
  if (!cost) cost = operator_cost(name, overload, given);
  if (!cost) cost = conversion_cost(name, overload.parameters[0]->kind, given[0].size());
  if (!cost) cost = string_function_cost(name, given);
  if (!cost) cost = list_reading_cost(name, given);
  if (!cost) cost = list_building_cost(name, overload, given);
  if (!cost) cost = parsing_cost(name, overload, given, minor_version);
  return cost.value_or(CallCost());
}

}  // namespace

CallCost cost_of_sorting(const Size& list, Kind key) {
  return new_list_cost(list * list, is_text_kind(key) || key == Kind::dyn ? 2.1 : 2);
}

CallCost cost_of_call(const Node& call, std::span<const SizedArgument> arguments, int minor_version) {
  CallCost worst{{0}};
  for (const Overload* overload : call.overloads) {
    const CallCost one = cost_of_overload(call.name, *overload, arguments, minor_version);
    worst.cost = larger_of(worst.cost, one.cost);
    if (one.result) worst.result = either_size(worst.result.value_or(*one.result), *one.result);
  }
  return worst;
}

}  // namespace kfast::cel
