#include <algorithm>
#include <array>

#include "base/result.h"
#include "cel/syntax.h"

namespace kfast::cel {
namespace {

struct LoopMacro {
  std::string_view name;
  Fold fold;
  std::size_t variables;
  bool may_filter = false;
};

constexpr auto kLoopMacros = std::to_array<LoopMacro>({
    {"all", Fold::all, 1},
    {"all", Fold::all, 2},
    {"exists", Fold::exists, 1},
    {"exists", Fold::exists, 2},
    {"exists_one", Fold::exists_one, 1},
    {"exists_one", Fold::exists_one, 2},
    {"existsOne", Fold::exists_one, 2},
    {"filter", Fold::filter, 1},
    {"map", Fold::to_list, 1, true},
    {"transformList", Fold::to_list, 2, true},
    {"transformMap", Fold::to_map, 2, true},
    {"transformMapEntry", Fold::merge_maps, 2, true},
    {"sortBy", Fold::sort_by, 1},
    {"optMap", Fold::optional_map, 1},
    {"optFlatMap", Fold::optional_flat_map, 1},
});

Compiled<> expand_has(Node& call) {
  Node field = std::move(call.children[0]);
  if (field.form != Form::select || field.is_optional) {
    return tl::unexpected(Fault{field.offset, "has() takes a field, as in has(self.name)"});
  }
  call = std::move(field);
  call.form = Form::has;
  return {};
}

Compiled<> expand_loop(Node& call, const LoopMacro& macro) {
  for (std::size_t i = 1; i <= macro.variables; ++i) {
    const Node& variable = call.children[i];
    if (variable.form != Form::name || (i == 2 && variable.name == call.variables[0])) {
      return tl::unexpected(
          Fault{variable.offset, fmt::format("{}() needs a new variable name here", call.name)});
    }
    call.variables.push_back(variable.name);
  }
  const auto first = call.children.begin() + 1;
  call.children.erase(first, first + static_cast<std::ptrdiff_t>(macro.variables));
  call.form = Form::loop;
  call.fold = macro.fold;
  return {};
}

// `cel.bind(name, value, body)` is arranged as `value.bind(name, body)`.
Compiled<> expand_bind(Node& call) {
  call.children[0] = std::move(call.children[2]);
  call.children.erase(call.children.begin() + 2);
  return expand_loop(call, {"bind", Fold::bind, 1});
}

}  // namespace

Compiled<> expand_macro(Node& call) {
  if (!call.is_method)
    return call.name == "has" && call.children.size() == 1 ? expand_has(call) : Compiled<>();
  const Node& receiver = call.children[0];
  if (call.name == "bind" && call.children.size() == 4 && receiver.form == Form::name &&
      receiver.name == "cel")
    return expand_bind(call);
  for (const LoopMacro& macro : kLoopMacros) {
    const std::size_t least = macro.variables + 2;
    const bool fits =
        call.children.size() == least || (macro.may_filter && call.children.size() == least + 1);
    if (macro.name == call.name && fits) return expand_loop(call, macro);
  }
  return {};
}

}  // namespace kfast::cel
