#include <algorithm>

#include "cel/passes.h"
#include "cel/pattern_cache.h"

namespace kfast::cel {
namespace {

Shortcut shortcut_for(const Node& call) {
  if (call.overloads.empty()) return Shortcut::none;
  if (call.name == "!") return Shortcut::negation;
  if (call.name == "==") return Shortcut::equals;
  if (call.name == "!=") return Shortcut::differs;
  if (call.name == "or") return Shortcut::or_optional;
  if (call.name == "orValue") return Shortcut::or_value;
  const bool is_in_nothing =
      call.name == "in" && call.children[1].form == Form::list && call.children[1].children.empty();
  return is_in_nothing ? Shortcut::in_nothing : Shortcut::none;
}

bool is_constant_item(const Node& item) {
  return item.form == Form::constant && !item.may_be_left_out && !item.constant.failed();
}

}  // namespace

void excuse_undeclared(Node& root) {
  if (root.form == Form::name || (root.form == Form::call && root.overloads.empty())) {
    const Node* receiver = &root;
    while (!receiver->children.empty()) receiver = receiver->children.data();
    root.constant =
        Datum::unchecked(receiver->name == "authorizer" ? "it needs the authorizer"
                                                        : "it uses a name that kfast does not know");
    root.form = Form::constant;
    root.children.clear();
  }
  for (Node& child : root.children) excuse_undeclared(child);
}

void prepare_evaluation(Node& root, Arena& arena) {
  for (Node& child : root.children) prepare_evaluation(child, arena);
  if (root.form == Form::call) root.shortcut = shortcut_for(root);
  if (root.form == Form::call && takes_pattern(root.name) && !root.pattern)
    root.computed_patterns = std::make_shared<PatternCache>();
  if (root.form != Form::list || !std::ranges::all_of(root.children, is_constant_item)) return;
  std::vector<Datum> items;
  items.reserve(root.children.size());
  for (const Node& item : root.children) items.push_back(item.constant);
  root.constant = Datum::of_children(Kind::list, arena.copy<Datum>(items));
}

}  // namespace kfast::cel
