#include "cel/library.h"
#include "cel/passes.h"
#include "cel/pattern.h"

namespace kfast::cel {
namespace {

std::string_view without_leading_dot(std::string_view name) {
  return name.substr(name.starts_with('.') ? 1 : 0);
}

class Resolver {
 public:
  explicit Resolver(std::span<const Variable> variables) {
    for (const Variable& variable : variables) scope_.push_back(variable.name);
  }

  void resolve(Node& node) {
    if (resolve_name(node)) return;
    if (node.form == Form::call) resolve_function(node);
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      if (i == 1 && node.form == Form::loop) {
        node.slot = scope_.size();
        scope_.insert(scope_.end(), node.variables.begin(), node.variables.end());
      }
      resolve(node.children[i]);
    }
    if (node.form == Form::loop) scope_.resize(node.slot);
  }

 private:
  // The longest chain of names that is declared wins, as in `google.protobuf.Duration`.
  bool resolve_name(Node& node) const {
    const std::string dotted = dotted_name(node);
    const std::string_view name = without_leading_dot(dotted);
    if (name.empty()) return false;
    std::size_t slot = scope_.size();
    while (slot > 0 && scope_[slot - 1] != name) --slot;
    if (slot > 0) {
      node.form = Form::variable;
      node.slot = slot - 1;
      node.name = name;
    } else if (const std::optional<Kind> kind = type_called(name)) {
      node.form = Form::constant;
      node.constant = Datum::of_type(*kind);
    } else {
      return false;
    }
    node.children.clear();
    return true;
  }

  static std::optional<Kind> type_called(std::string_view name) {
    // The server declares no names for its own types.
    if (name.starts_with("kubernetes.")) return std::nullopt;
    for (int i = 0; i <= static_cast<int>(Kind::format); ++i) {
      if (name_of(static_cast<Kind>(i)) == name) return static_cast<Kind>(i);
    }
    return std::nullopt;
  }

  static void resolve_function(Node& call) {
    const Library& library = Library::standard();
    if (call.is_method) {
      std::string qualified =
          std::string(without_leading_dot(dotted_name(call.children[0]))) + "." + call.name;
      if (!library.find(qualified).empty()) {
        call.name = std::move(qualified);
        call.is_method = false;
        call.children.erase(call.children.begin());
      }
    }
    for (const Overload& overload : library.find(call.name)) {
      if (overload.is_method == call.is_method && overload.parameters.size() == call.children.size()) {
        call.overloads.push_back(&overload);
      }
    }
    if (takes_pattern(call.name) && !call.overloads.empty() && call.children[1].constant.is(Kind::string)) {
      call.pattern = Pattern::compile(call.children[1].constant.text()).value_or(nullptr);
    }
  }

  std::vector<std::string_view> scope_;
};

}  // namespace

std::string dotted_name(const Node& node) {
  if (node.form == Form::name) return node.name;
  if (node.form != Form::select || node.is_optional) return {};
  std::string before = dotted_name(node.children[0]);
  return before.empty() ? before : std::move(before.append(".").append(node.name));
}

void resolve_names(Node& root, std::span<const Variable> variables) { Resolver(variables).resolve(root); }

}  // namespace kfast::cel
