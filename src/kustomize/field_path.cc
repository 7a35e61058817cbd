#include "kustomize/field_path.h"

#include "base/text.h"
#include "kustomize/field_specs.h"

namespace kfast::kustomize {
namespace {

Value look_up_step(Context& context, Value node, std::string_view step, Value at) {
  const std::optional<std::int64_t> index =
      step == "-" ? static_cast<std::int64_t>(node.size()) - 1 : parse_integer(step);
  const bool is_test = step.starts_with('[') && step.ends_with(']');
  if (step == "*" || index.value_or(0) < 0 || (is_test && !contains(step, "=")) ||
      (index || is_test ? !node.is_list() : !node.is_map()))
    return context.fail(at, "the step {} of this path does not fit the object", in_quotes(step));
  if (index) return static_cast<std::size_t>(*index) < node.size() ? node.items()[*index] : Value();
  if (!is_test) return node[step];
  const auto [key, wanted] = cut(step.substr(1, step.size() - 2), '=');
  for (const Value item : node.items()) {
    const Value field = key.empty() ? item : item[key];
    if (field.exists() && field.text() == wanted) return item;
  }
  return {};
}

}  // namespace

FieldPath split_field_path(std::string_view text) {
  const std::vector<std::string> pieces = split_path(text, '.');
  FieldPath path;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    std::string step = pieces[i];
    // Dots between brackets belong to the step.
    if (step.starts_with('[') && !step.ends_with(']')) {
      while (!step.ends_with(']') && i + 1 < pieces.size()) step.append(".").append(pieces[++i]);
      if (!contains(step, "="))
        step.erase(step.find_last_not_of("[]") + 1).erase(0, step.find_first_not_of("[]"));
    }
    path.push_back(std::move(step));
  }
  return path;
}

Value look_up(Context& context, Value node, const FieldPath& path, Value at) {
  for (const std::string& step : path) {
    if (trim(step).empty()) continue;
    if (!is_set(node)) return {};
    node = look_up_step(context, node, trim(step), at);
  }
  return node;
}

}  // namespace kfast::kustomize
