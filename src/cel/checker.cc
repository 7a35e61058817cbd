#include <array>

#include "base/result.h"
#include "base/spelling.h"
#include "base/text.h"
#include "cel/library.h"
#include "cel/passes.h"
#include "cel/patch_types.h"
#include "cel/unifier.h"

namespace kfast::cel {
namespace {

// The first minor versions of Kubernetes that take these in a new rule.
constexpr int kBareKeywordsSince = 32;
constexpr int kTwoVariablesSince = 33;
constexpr int kSortBySince = 35;

class Checker {
 public:
  Checker(const Environment& environment, Types& types)
      : minor_version_(environment.minor_version),
        has_bind_(environment.has_bind),
        types_(types),
        unifier_(types) {
    if (environment.has_patch_types) patch_types_.emplace(types);
    for (const Variable& variable : environment.variables) slots_.push_back(variable.type);
  }

  Compiled<> run(Node& root) {
    check(root);
    if (!fault_) settle(root);
    if (unifier_.is_exhausted()) return tl::unexpected(Fault{0, "its types are too intricate", false});
    if (fault_) return tl::unexpected(*fault_);
    return {};
  }

 private:
  static const Type* dyn() { return plain(Kind::dyn); }
  static bool is_unknown(const Type* type) { return type->kind == Kind::dyn || type->kind == Kind::variable; }

  const Type* refuse(const Node& node, std::string message, bool is_certain = true) {
    if (!fault_) fault_ = Fault{node.offset, std::move(message), is_certain};
    return dyn();
  }
  void require_version(const Node& node, int since, std::string_view what) {
    if (minor_version_ < since)
      refuse(node, fmt::format("a new rule may use {} from Kubernetes 1.{} on", what, since));
  }
  std::string shown(const Type* type) { return shortened(to_string(*unifier_.resolved(type, true)), 80); }

  void settle(Node& node) {
    node.type = unifier_.resolved(node.type, true);
    for (Node& child : node.children) settle(child);
  }

  const Type* check(Node& node) { return node.type = fault_ ? dyn() : unifier_.resolved(type_of(node)); }

  const Type* type_of(Node& node) {
    switch (node.form) {
      case Form::constant:
        return plain(node.constant.kind());
      case Form::variable:
        return slots_[node.slot];
      case Form::select:
      case Form::has:
        return select(node);
      case Form::index:
        return index(node);
      case Form::call:
        return call(node);
      case Form::all_of:
      case Form::any_of:
        for (Node& operand : node.children) condition(operand);
        return plain(Kind::boolean);
      case Form::conditional:
        return conditional(node);
      case Form::list:
        return types_.list_of(common_type(node, 0, 1));
      case Form::map: {
        if (!node.name.empty()) return object_literal(node);
        const Type* key = common_type(node, 0, 2);
        return types_.map_of(key, common_type(node, 1, 2));
      }
      case Form::loop:
        return loop(node);
      case Form::name:
        break;
    }
    // The server knows the names of protobuf's own types.
    return refuse(node, fmt::format("'{}' is not declared", shortened(node.name, 60)),
                  !node.name.ends_with("google"));
  }

  void condition(Node& node) {
    if (const Type* type = check(node); !unifier_.unify(type, plain(Kind::boolean))) {
      refuse(node, fmt::format("expected bool but found {}", shown(type)));
    }
  }

  const Type* conditional(Node& node) {
    condition(node.children[0]);
    const Type* result = unifier_.fresh_variable();
    const std::array branches = {check(node.children[1]), check(node.children[2])};
    if (unifier_.unify(branches, std::array{result, result})) return result;
    return refuse(
        node, fmt::format("one branch gives {} and the other {}", shown(branches[0]), shown(branches[1])));
  }

  const Type* inside_optional(const Node& node, const Type* type) {
    if (type->kind == Kind::optional) return type->element;
    return is_unknown(type) ? dyn()
                            : refuse(node, fmt::format("expected an optional but found {}", shown(type)));
  }

  const Type* common_type(Node& node, std::size_t first, std::size_t step) {
    const Type* common = nullptr;
    for (std::size_t i = first; i < node.children.size(); i += step) {
      Node& child = node.children[i];
      const Type* type = child.may_be_left_out ? inside_optional(child, check(child)) : check(child);
      common = common == nullptr ? type : unifier_.unify(common, type) ? more_general(common, type) : dyn();
    }
    return common == nullptr ? unifier_.fresh_variable() : common;
  }

  const Type* object_literal(Node& node) {
    if (!patch_types_)
      return refuse(node, fmt::format("only a mutation may build {}", shortened(node.name, 60)));
    const Type* object = patch_types_->find(node.name);
    for (std::size_t i = 0; i < node.children.size(); i += 2) {
      Node& key = node.children[i];
      Node& value = node.children[i + 1];
      check(key);
      const Type* wanted =
          property({.offset = key.offset, .name = std::string(key.constant.text())}, *object);
      const Type* given = value.may_be_left_out ? inside_optional(value, check(value)) : check(value);
      if (!unifier_.unify(wanted, given))
        refuse(value, fmt::format("expected {} but found {}", shown(wanted), shown(given)));
    }
    return object;
  }

  const Type* property(const Node& node, const Type& object) {
    if (object.name.starts_with(kObjectType)) return dyn();
    const Type* type = object.property(unescape_property(node.name));
    if (type != nullptr && type->is_visible()) {
      if (is_reserved_word(node.name))
        require_version(node, kBareKeywordsSince, "a reserved word as a field name");
      return type;
    }
    const std::string name = shortened(node.name, 60);
    if (type != nullptr)
      return refuse(node, fmt::format("rules cannot see '{}', whose schema gives no type", name));
    std::vector<std::string_view> names;
    for (const Type::Property& each : object.properties) names.push_back(each.name);
    const std::string nearest = escape_property(nearest_name(node.name, names)).value_or("");
    return refuse(node, fmt::format("there is no field '{}'{}", name,
                                    nearest.empty() ? "" : "; did you mean '" + nearest + "'?"));
  }

  const Type* select(Node& node) {
    const Type* operand = check(node.children[0]);
    const bool is_optional = node.is_optional || operand->kind == Kind::optional;
    if (operand->kind == Kind::optional) operand = operand->element;
    const Type* result = dyn();
    if (operand->kind == Kind::object) {
      result = property(node, *operand);
    } else if (operand->kind == Kind::map) {
      result = operand->element;
    } else if (is_unknown(operand)) {
      unifier_.unify(dyn(), operand);
    } else {
      refuse(node, fmt::format("{} has no fields", shown(operand)));
    }
    return node.form == Form::has ? plain(Kind::boolean) : is_optional ? types_.optional_of(result) : result;
  }

  const Type* index(Node& node) {
    const Type* operand = check(node.children[0]);
    const Type* key = check(node.children[1]);
    const bool is_optional = node.is_optional || operand->kind == Kind::optional;
    const Type* container = operand->kind == Kind::optional ? operand->element : operand;
    // To the server's checker, null may be an optional list or map.
    if (operand->kind == Kind::null) return dyn();
    const Type* wanted = container->kind == Kind::list ? plain(Kind::integer) : container->key;
    if (!is_unknown(container) && (wanted == nullptr || !unifier_.unify(key, wanted))) {
      return refuse(node, fmt::format("{} cannot be indexed by {}", shown(operand), shown(key)));
    }
    // Several overloads fit an unknown operand, and the server then knows nothing of the result.
    if (is_unknown(container)) return dyn();
    return is_optional ? types_.optional_of(container->element) : container->element;
  }

  // Null if the overload does not fit.
  const Type* result_of(const Overload& overload, std::span<const Type* const> arguments) {
    std::array<const Type*, 2> variables{};
    std::vector<const Type*> parameters;
    for (const Type* each : overload.parameters) parameters.push_back(unifier_.instantiate(each, variables));
    if (!unifier_.unify(arguments, parameters)) return nullptr;
    return unifier_.resolved(unifier_.instantiate(overload.result, variables));
  }

  const Type* call(Node& node) {
    if (node.name == kEscapeKey && !patch_types_) return refuse(node, "only a mutation may use jsonpatch");
    std::vector<const Type*> arguments;
    for (Node& child : node.children) arguments.push_back(check(child));
    const Type* result = nullptr;
    int since = INT32_MAX;
    std::erase_if(node.overloads, [&](const Overload* overload) {
      const Type* type = result_of(*overload, arguments);
      if (type == nullptr) return true;
      result = result == nullptr || is_same_type(result, type) ? type : dyn();
      since = std::min(since, overload->since);
      return false;
    });
    const std::string name = shortened(node.name, 60);
    if (result != nullptr) {
      require_version(node, since, name + "()");
      return result;
    }
    if (Library::standard().find(node.name).empty())
      return refuse(node, fmt::format("there is no function '{}'", name));
    std::vector<std::string> shown_types;
    shown_types.reserve(arguments.size());
    for (const Type* type : arguments) shown_types.push_back(shown(type));
    const std::string receiver = node.is_method ? " of " + shown_types[0] : "";
    const auto rest = std::span(shown_types).subspan(node.is_method ? 1 : 0);
    return refuse(node,
                  fmt::format("'{}'{} does not take ({})", name, receiver, shortened(join(rest, ", "), 160)));
  }

  void declare_variables(const Node& node, const Type* range) {
    slots_.resize(node.slot);
    if (node.fold == Fold::bind) {
      if (!has_bind_) refuse(node, "only device selectors may use cel.bind()");
      slots_.push_back(range);
    } else if (node.fold == Fold::optional_map || node.fold == Fold::optional_flat_map) {
      slots_.push_back(inside_optional(node, range));
    } else if (range->kind == Kind::list) {
      if (node.variables.size() == 2) slots_.push_back(plain(Kind::integer));
      slots_.push_back(range->element);
    } else if (range->kind == Kind::map) {
      slots_.insert(slots_.end(), {range->key, range->element});
    } else {
      if (!is_unknown(range))
        refuse(node, fmt::format("{}() needs a list or a map, not {}", node.name, shown(range)));
      unifier_.unify(dyn(), range);
      slots_.insert(slots_.end(), {dyn(), dyn()});
    }
  }

  const Type* loop(Node& node) {
    const Type* range = check(node.children[0]);
    if (node.variables.size() == 2) require_version(node, kTwoVariablesSince, "two variables in a loop");
    if (node.fold == Fold::sort_by) require_version(node, kSortBySince, "sortBy()");
    declare_variables(node, range);
    const Type* first_variable = slots_[node.slot];
    if (node.fold <= Fold::filter) {
      condition(node.children[1]);
      return node.fold == Fold::filter ? types_.list_of(first_variable) : plain(Kind::boolean);
    }
    if (node.children.size() == 3) condition(node.children[1]);
    const Type* body = check(node.children.back());
    switch (node.fold) {
      case Fold::to_list:
        return types_.list_of(body);
      case Fold::to_map:
        return types_.map_of(first_variable, body);
      case Fold::merge_maps:
        if (is_unknown(body)) return types_.map_of(dyn(), dyn());
        return body->kind == Kind::map
                   ? body
                   : refuse(node, fmt::format("expected a map but found {}", shown(body)));
      case Fold::bind:
        return body;
      case Fold::optional_map:
        return types_.optional_of(body);
      case Fold::optional_flat_map:
        if (body->kind != Kind::null) inside_optional(node.children[1], body);
        return body->kind == Kind::optional ? body : dyn();
      default:
        return range;
    }
  }

  int minor_version_;
  bool has_bind_;
  Types& types_;
  Unifier unifier_;
  std::vector<const Type*> slots_;
  std::optional<PatchTypes> patch_types_;
  std::optional<Fault> fault_;
};

}  // namespace

Compiled<> check_types(Node& root, const Environment& environment, Types& types) {
  return Checker(environment, types).run(root);
}

}  // namespace kfast::cel
