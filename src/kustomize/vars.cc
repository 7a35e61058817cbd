#include <map>
#include <set>

#include "base/text.h"
#include "kustomize/field_path.h"
#include "kustomize/files.h"
#include "kustomize/resolve.h"
#include "kustomize/transformers.h"

namespace kfast::kustomize {
namespace {

// Here `ports[0]` is an index too.
FieldPath var_path(std::string_view text) {
  FieldPath path;
  for (const std::string& step : split_field_path(text.empty() ? "metadata.name" : text)) {
    const std::size_t open = step.rfind('[');
    const std::string index =
        open != std::string::npos && step.ends_with(']') ? step.substr(open + 1, step.size() - open - 2) : "";
    if (index.empty() || !std::ranges::all_of(index, is_digit)) {
      path.push_back(step);
    } else {
      path.insert(path.end(), {step.substr(0, open), index});
    }
  }
  return path;
}

void check_types(Context& context, const Resource& resource, Value node) {
  if (!resource.has_untyped_values) return;
  if (node.is_string() && style_of(node) == Style::plain && !plain_meaning(node.text()).is_string())
    context.hand_over(node, "kfast is not sure of this value's type after both a replacement and vars");
  for (const Value item : node.items()) check_types(context, resource, item);
  for (const Member& member : node.members()) check_types(context, resource, member.value);
}

// Only a scalar replaces its `$(NAME)`.
Value var_value(Context& context, Value var, const Resource& resource) {
  const Value node = look_up(context, resource.root, var_path(var["fieldref"]["fieldPath"].text()), var);
  if (!node.exists()) return context.fail(var, "{} lacks the field that this var names", resource.id.shown());
  if (!node.is_string()) return {};
  check_types(context, resource, node);
  context.files.note_copy(resource.root, var["fieldref"]["fieldPath"].text(), node);
  const Value meaning = style_of(node) == Style::plain ? plain_meaning(node.text()) : node;
  if (meaning.is_string()) return styled(node, Style::string);
  if (is_one_of(node.text(), {"true", "false"}) || std::to_string(meaning.integer()) == node.text())
    return node;
  return context.hand_over(var, "the value of this var is neither a string nor a plain integer or boolean");
}

class VarExpander {
 public:
  VarExpander(Context& context, std::map<std::string_view, Value> values)
      : context_(context), values_(std::move(values)) {}

  Value field(Value node) {
    if (node.is_map())
      return edit_members(context_, node, [&](const Member& member) { return expanded(member.value); });
    if (!node.is_list()) return expanded(node);
    return edit_items(context_, node, [&](Value item) {
      return is_text(item) ? expanded(item)
                           : context_.fail(item, "in a build with vars, this item must be a string");
    });
  }

 private:
  static bool is_text(Value node) {
    return node.is_string() && (style_of(node) != Style::plain || plain_meaning(node.text()).is_string());
  }

  [[nodiscard]] Value value_of(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? Value() : found->second;
  }

  Value expanded(Value node) {
    if (!is_text(node)) return node;
    std::string_view rest = node.text();
    if (!contains(rest, "$"))
      return style_of(node) >= Style::quoted ? written_over(node, rest, Style::string) : node;
    if (rest.starts_with("$(") && rest.find(')') == rest.size() - 1) {
      const Value whole = value_of(rest.substr(2, rest.size() - 3));
      if (whole.exists() && context_.charge(node, whole.text().size()))
        return written_over(node, whole.text(), style_of(whole));
    }
    std::string text;
    const char* const last_close = rest.data() + (rest.rfind(')') + 1);
    for (std::size_t at = 0; (at = rest.find('$')) != std::string_view::npos && at + 1 < rest.size();) {
      text += rest.substr(0, at);
      rest.remove_prefix(at);
      const bool is_reference = rest[1] == '(' && rest.data() < last_close;
      const std::size_t size = is_reference ? rest.find(')') + 1 : 2;
      const Value value = is_reference ? value_of(rest.substr(2, size - 3)) : Value();
      if (!context_.charge(node, value.text().size())) return node;
      text += value.exists() ? value.text() : rest.substr(0, rest[1] == '$' ? 1 : size);
      rest.remove_prefix(size);
    }
    return written_over(node, context_.keep(node, text.append(rest)), Style::string);
  }

  // Quotes go too, so that a var can be a number.
  Value written_over(Value node, std::string_view text, Style style) {
    return overwrite(context_, without_quotes(node), scalar(text, style, node));
  }

  Context& context_;
  std::map<std::string_view, Value> values_;
};

}  // namespace

void add_vars(Context& context, std::span<const Value> vars, std::vector<Value>& known) {
  if (vars.empty()) return;
  std::set<std::string_view> names;
  for (const Value var : known) names.insert(var["name"].text());
  for (const Value var : vars) {
    if (!names.insert(var["name"].text()).second)
      context.fail(var, "the var {} is declared twice", in_quotes(var["name"].text()));
    known.push_back(var);
  }
}

void declare_vars(const Stage& stage, std::span<const Value> vars, std::vector<Value>& known) {
  for (const Value var : vars) {
    const Value reference = var["objref"];
    Gvk gvk = Gvk::of(reference);
    if (const std::string_view api_version = reference["apiVersion"].text(); !api_version.empty()) {
      const Gvk named = Gvk::of(api_version, gvk.kind);
      gvk = {contains(api_version, "/") ? named.group : gvk.group, named.version, gvk.kind};
    }
    const std::string_view name = reference["name"].text();
    const std::string_view scope = reference["namespace"].text();
    ResourceSet::Indices found = stage.resources.named(name);
    std::erase_if(found, [&](std::size_t i) {
      return !stage.resources[i].has_had_id([&](const Id& id) {
        return id.gvk == gvk && id.name == name && (scope.empty() || id.scope == scope);
      });
    });
    if (found.size() > 1) stage.context.fail(var, "this var fits {} objects", found.size());
    if (found.size() == 1) stage.resources.notes(found[0]).vars.push_back(var["name"].text());
  }
  add_vars(stage.context, vars, known);
}

void expand_vars(const Stage& stage, std::span<const Value> vars, const FieldSpecs& specs) {
  if (vars.empty()) return;
  Context& context = stage.context;
  std::map<std::string_view, std::size_t> owners;
  for (const std::size_t i : stage.resources.all()) {
    for (const std::string_view name : stage.resources[i].vars) owners.emplace(name, i);
  }
  std::map<std::string_view, Value> values;
  for (const Value var : vars) {
    const auto owner = owners.find(var["name"].text());
    values[var["name"].text()] = owner == owners.end()
                                     ? context.fail(var, "the object that this var names is not in the build")
                                     : var_value(context, var, stage.resources[owner->second]);
  }
  VarExpander expander(context, std::move(values));
  for (const std::size_t i : stage.resources.all()) {
    const Resource& resource = stage.resources[i];
    stage.resources.set_root(context, i,
                             edit_fields(context, resource.root, resource.id.gvk, specs, {}, [&](Value node) {
                               check_types(context, resource, node);
                               return expander.field(node);
                             }));
  }
}

}  // namespace kfast::kustomize
