#include "cel/estimate.h"

#include "base/utf8.h"
#include "cel/passes.h"
#include "cel/sizes.h"

// The order in which parts are visited and measured is the server's, since paths overwrite each other.
namespace kfast::cel {
namespace {

// From this minor version on, sizes are taken at once, and pass through literals, variables and dyn().
constexpr int kTrackedSizesSince = 33;

constexpr std::uint64_t kNewListCost = 10;
constexpr std::uint64_t kNewMapCost = 30;

// Of the parts of a list or map that the expression builds.
struct EntrySizes {
  Kind container = Kind::list;
  Size key;
  Size value;
};

// What is known of an expression once it is visited.
struct Visited {
  const Node* node = nullptr;
  Estimate cost;
  SizePath path;
  std::optional<Size> size;
  std::optional<Size> variable_size;  // Counts only if the path and the type give none.
  std::optional<EntrySizes> entries;
};

std::optional<EntrySizes> entries_of_either(const Visited& one, const Visited& other) {
  if (!one.entries || !other.entries) return std::nullopt;
  return EntrySizes{one.entries->container, either_size(one.entries->key, other.entries->key),
                    either_size(one.entries->value, other.entries->value)};
}

class Estimator {
 public:
  explicit Estimator(const CostModel& model)
      : model_(model), tracks_sizes_(model.minor_version >= kTrackedSizesSince) {}

  Visited visit(const Node& node) {
    Visited visited = visit_form(node);
    visited.node = &node;
    if (!tracks_sizes_) visited.entries.reset();
    return visited;
  }

 private:
  // A variable of a loop. Servers that do not track sizes take its last step anew at each use.
  struct Local {
    Visited value;
    std::string_view step;
  };

  Visited visit_form(const Node& node) {
    switch (node.form) {
      case Form::constant:
        return constant(node);
      case Form::variable:
        return variable(node.slot, node.name);
      case Form::select:
        return select(node);
      case Form::index:
        return index(node);
      case Form::call:
        return call(node);
      case Form::conditional:
        return conditional(node);
      case Form::list:
      case Form::map:
        return aggregate(node);
      case Form::loop:
        return node.fold >= Fold::optional_map ? binding(node) : loop(node);
      default:
        return {.cost = total_cost(operands(node))};
    }
  }

  [[nodiscard]] std::optional<Size> size_by_type(const Type& type) const {
    if (type.kind == Kind::optional && tracks_sizes_) return size_by_type(*type.element);
    const bool is_scalar = (type.kind >= Kind::boolean && type.kind <= Kind::real) ||
                           type.kind == Kind::timestamp || type.kind == Kind::duration;
    return is_scalar ? std::optional(Size::exactly(1)) : std::nullopt;
  }

  std::optional<Size> measure(Visited& visited) const {
    if (!visited.size) visited.size = declared_size(visited.path.follow(model_));
    if (!visited.size) visited.size = size_by_type(*visited.node->type);
    if (!visited.size) visited.size = visited.variable_size;
    return visited.size;
  }

  Size size_or_unknown(Visited& visited) const {
    return measure(visited).value_or(Size::unknown(*visited.node));
  }

  // Each is measured. The receiver of a method is visited last.
  std::vector<Visited> operands(const Node& node) {
    std::vector<Visited> all(node.children.size());
    for (std::size_t turn = 0; turn < all.size(); ++turn) {
      const std::size_t i = node.is_method ? (turn + 1) % all.size() : turn;
      all[i] = visit(node.children[i]);
      if (tracks_sizes_) measure(all[i]);
    }
    if (!tracks_sizes_) {
      for (Visited& each : all) measure(each);
    }
    return all;
  }

  static Estimate total_cost(std::span<const Visited> parts) {
    Estimate total;
    for (const Visited& part : parts) total = total + part.cost;
    return total;
  }

  static Visited constant(const Node& node) {
    const Datum& value = node.constant;
    if (value.is(Kind::type)) return {.cost = {1}, .path = SizePath().then("type")};
    if (value.is(Kind::string)) return {.size = Size::exactly(count_characters(value.text()))};
    return {.size = Size::exactly(value.is(Kind::bytes) ? value.size() : 1)};
  }

  Visited variable(std::size_t slot, std::string_view name) const {
    if (slot >= locals_.size() || !locals_[slot]) return {.cost = {1}, .path = SizePath().then(name)};
    const auto& [value, step] = *locals_[slot];
    return {.cost = {1},
            .path = step.empty() ? value.path : value.path.then(step),
            .variable_size = value.size,
            .entries = value.entries};
  }

  void declare(std::size_t slot, std::optional<Local> local) {
    locals_.resize(slot + 1);
    locals_[slot] = std::move(local);
  }

  Visited select(const Node& node) {
    const Visited operand = visit(node.children[0]);
    if (node.is_optional) return {.cost = operand.cost + 1};
    const Kind kind = operand.node->type->kind;
    return {.cost = operand.cost + (kind == Kind::object || kind == Kind::map ? 1 : 0),
            .path = operand.path.then(node.name)};
  }

  Visited index(const Node& node) {
    const std::vector<Visited> parts = operands(node);
    Visited item{.node = &node, .cost = total_cost(parts) + 1};
    if (node.is_optional || node.children[0].type->kind == Kind::optional) return item;
    item.path = parts[0].path.then(SizePath::kElement);
    if (parts[0].entries) item.size = parts[0].entries->value;
    if (tracks_sizes_) measure(item);
    return item;
  }

  Visited call(const Node& node) {
    const std::vector<Visited> parts = operands(node);
    if (node.name == "dyn" && tracks_sizes_)
      return {.cost = parts[0].cost + 1, .size = parts[0].size, .entries = parts[0].entries};
    std::vector<SizedArgument> arguments;
    for (const Visited& part : parts) {
      const Type* type = part.path.follow(model_);
      const Size unknown = Size::unknown(*part.node);
      arguments.push_back({part.node, part.size, part.size.value_or(declared_size(type).value_or(unknown)),
                           declared_size(type == nullptr ? nullptr : type->element).value_or(unknown)});
    }
    const CallCost own = cost_of_call(node, arguments, model_.minor_version);
    return {.cost = total_cost(parts) + own.cost,
            .size = own.result,
            .entries = node.name == "+" ? entries_of_either(parts[0], parts[1]) : std::nullopt};
  }

  Visited conditional(const Node& node) {
    const std::vector<Visited> parts = operands(node);
    const auto size = [&](std::size_t i) { return parts[i].size.value_or(Size::unknown(node.children[i])); };
    return {.cost = parts[0].cost + larger_of(parts[1].cost, parts[2].cost),
            .size = either_size(size(1), size(2)),
            .entries = entries_of_either(parts[1], parts[2])};
  }

  Visited aggregate(const Node& node) {
    const bool is_map = node.form == Form::map;
    const std::size_t width = is_map ? 2 : 1;
    Estimate cost{is_map ? kNewMapCost : kNewListCost};
    EntrySizes entries{is_map ? Kind::map : Kind::list};
    for (std::size_t i = 0; i < node.children.size(); i += width) {
      std::optional<Visited> key;
      if (is_map) key = visit(node.children[i]);
      Visited value = visit(node.children[i + width - 1]);
      cost = cost + value.cost + (key ? key->cost : Estimate());
      const Size key_size = key ? size_or_unknown(*key) : Size::exactly(1);
      const Size value_size = size_or_unknown(value);
      entries.key = i == 0 ? key_size : either_size(entries.key, key_size);
      entries.value = i == 0 ? value_size : either_size(entries.value, value_size);
    }
    return {.cost = cost, .size = Size::exactly(node.children.size() / width), .entries = entries};
  }

  void declare_loop_variables(const Node& node, const Visited& range) {
    const Kind kind = range.entries ? range.entries->container : range.node->type->kind;
    for (std::size_t i = 0; i < node.variables.size(); ++i) {
      const bool is_value = i == 1 || (node.variables.size() == 1 && kind == Kind::list);
      const std::string_view step =
          is_value ? SizePath::kElement : (kind == Kind::list ? SizePath::kIndex : SizePath::kKey);
      Local local;
      if (tracks_sizes_) {
        local.value.path = range.path.then(step);
        if (range.entries) local.value.size = is_value ? range.entries->value : range.entries->key;
      } else if (kind == Kind::list || kind == Kind::map) {
        local = {{.path = range.path}, step};
      }
      declare(node.slot + i, std::move(local));
    }
  }

  // The server spells a loop out with a variable for its result, and charges for that too: once, and
  // for each item.
  static std::pair<std::uint64_t, std::uint64_t> overhead_of(Fold fold) {
    switch (fold) {
      case Fold::all:
        return {1, 3};
      case Fold::exists:
        return {1, 4};
      case Fold::exists_one:
        return {2, 2};
      case Fold::filter:
        return {kNewListCost + 1, kNewListCost + 3};
      case Fold::to_map:
        return {kNewMapCost + 1, 3};
      case Fold::merge_maps:
        return {kNewMapCost + 1, 2};
      case Fold::sort_by:
        return {2 * kNewListCost + 3, kNewListCost + 2};
      default:
        return {kNewListCost + 1, kNewListCost + 2};
    }
  }

  Visited loop(const Node& node) {
    Visited range = visit(node.children[0]);
    if (node.fold == Fold::sort_by) measure(range);
    declare_loop_variables(node, range);
    const auto [once, each] = overhead_of(node.fold);
    Estimate step{each};
    if (node.children.size() == 3) step = step + visit(node.children[1]).cost;
    Visited body = visit(node.children.back());
    step = step + body.cost;

    Visited whole;
    if (node.fold == Fold::filter) {
      const Node item{.offset = node.offset, .type = node.type->element};
      body = variable(node.slot, {});
      body.node = &item;
      whole.entries = {Kind::list, Size::exactly(1), {0, size_or_unknown(body).most}};
    } else if (node.fold == Fold::to_list) {
      whole.entries = {Kind::list, Size::exactly(1), {0, size_or_unknown(body).most}};
    }
    const Size count = size_or_unknown(range);
    whole.cost = range.cost + count.most * step + once;
    whole.size = tracks_sizes_ && node.fold < Fold::filter ? Size::exactly(1) : count;
    if (node.fold == Fold::sort_by) {
      const CallCost sorting = cost_of_sorting(count, node.children.back().type->kind);
      return {.cost = whole.cost + sorting.cost, .size = sorting.result};
    }
    return whole;
  }

  // cel.bind, optMap and optFlatMap, which the server spells as loops over an empty list.
  Visited binding(const Node& node) {
    Visited bound = visit(node.children[0]);
    Estimate cost = bound.cost + kNewListCost;
    if (node.fold == Fold::bind) {
      measure(bound);
    } else {
      // The optional is there twice, for hasValue() and value().
      cost = cost + bound.cost + (node.fold == Fold::optional_map ? 3 : 2);
      const Type* inside = bound.node->type->element;
      bound = {.size = inside == nullptr ? std::nullopt : size_by_type(*inside)};
    }
    declare(node.slot, tracks_sizes_ ? std::optional(Local{bound}) : std::nullopt);
    Visited body = visit(node.children[1]);
    cost = cost + body.cost;
    if (node.fold == Fold::bind) return {.cost = cost, .size = measure(body), .entries = body.entries};
    const Size of_none = size_by_type(*node.type).value_or(Size::unknown(node));
    return {.cost = cost,
            .size = node.fold == Fold::optional_map ? of_none : either_size(of_none, size_or_unknown(body))};
  }

  const CostModel& model_;
  bool tracks_sizes_;
  std::vector<std::optional<Local>> locals_;  // By slot; nothing for the environment's variables.
};

}  // namespace

Estimate estimate_cost(const Node& root, const CostModel& model) { return Estimator(model).visit(root).cost; }

}  // namespace kfast::cel
