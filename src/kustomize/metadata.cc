#include <algorithm>

#include "base/text.h"
#include "kustomize/transformers.h"

// The transformers that set names, namespaces, labels, annotations and replicas.
namespace kfast::kustomize {
namespace {

bool is_binding(std::string_view kind) { return kind == "RoleBinding" || kind == "ClusterRoleBinding"; }

// Whether the namespace transformer has a rule of its own in place of this spec.
bool is_overruled(const FieldSpec& spec, const Gvk& gvk) {
  if (spec.path == "metadata/name") return !gvk.group.empty() || gvk.version != "v1";
  return spec.path == "metadata/namespace" ||
         (is_binding(spec.gvk.kind) && is_one_of(spec.path, {"subjects", "subjects/namespace"}));
}

Value set_subject_namespaces(Context& context, Value binding, std::string_view mode, Value blank,
                             const std::function<Value(Value)>& set) {
  const Value subjects = binding["subjects"];
  if (mode == "none" || !is_set(subjects)) return binding;
  if (!subjects.is_list()) return context.fail(subjects, "the subjects must be a list");
  const auto edit = [&](Value subject) {
    if (is_set(subject) && !subject.is_map()) return context.fail(subject, "a subject must be a map");
    const bool is_chosen = mode == "allServiceAccounts" ? subject["kind"].text() == "ServiceAccount"
                                                        : subject["name"].text() == "default";
    if (!is_chosen) return subject;
    return with_member(context, subject, "namespace",
                       set(subject["namespace"].exists() ? subject["namespace"] : blank));
  };
  return with_member(context, binding, "subjects", edit_items(context, subjects, edit));
}

bool keeps_its_name(const Gvk& gvk) {
  return gvk.kind == "CustomResourceDefinition" || gvk.kind == "Namespace" ||
         (gvk.kind == "APIService" && gvk.group == "apiregistration.k8s.io");
}

// A name stays where it was written, unless it is the affix that may make it invalid.
bool may_spoil(std::string_view affix, std::string_view name) {
  constexpr std::size_t kLongestLabel = 63;
  return (name.size() <= kLongestLabel && name.size() + affix.size() > kLongestLabel) ||
         !std::ranges::all_of(affix, [](char c) { return is_lower(c) || is_digit(c) || c == '-'; });
}

void add_affix(const Stage& stage, Value affix, const FieldSpecs& specs, bool is_prefix) {
  Context& context = stage.context;
  const std::string_view text = affix.text();
  const std::function<Value(Value)> extend = [&](Value name) {
    const std::string joined =
        is_prefix ? fmt::format("{}{}", text, name.text()) : fmt::format("{}{}", name.text(), text);
    return set_scalar(
        context, name,
        scalar(context.keep(affix, joined), Style::plain, may_spoil(text, name.text()) ? affix : name));
  };
  if (contains(text, ",")) context.hand_over(affix, "kustomize may lose track of names with a comma");
  for (const std::size_t i : stage.resources.all()) {
    const Gvk original = stage.resources[i].original_id().gvk;
    if (keeps_its_name(original)) continue;
    for (const FieldSpec& spec : specs) {
      if (context.failed()) return;
      if (!spec.gvk.selects(original)) continue;
      if (spec.path == "metadata/name" && !text.empty()) {
        stage.resources.remember_id(context, i);
        Resource& resource = stage.resources.notes(i);
        (is_prefix ? resource.prefixes : resource.suffixes).push_back(text);
      }
      if (!spec.gvk.selects(stage.resources[i].id.gvk)) continue;
      stage.resources.set_root(
          context, i,
          edit_field(context, stage.resources[i].root, spec, scalar("", Style::string, affix), extend));
    }
  }
}

}  // namespace

void set_namespace(const Stage& stage, Value name, const FieldSpecs& specs, Value options) {
  Context& context = stage.context;
  const std::string_view mode = options["setRoleBindingSubjects"].text();
  if (!is_one_of(mode, {"", "defaultOnly", "allServiceAccounts", "none"}))
    context.fail(options["setRoleBindingSubjects"], "this must be defaultOnly, allServiceAccounts or none");
  if (name.text().empty()) return;
  const Value blank = scalar("", Style::string, name);
  const std::function<Value(Value)> set = [&](Value old) {
    if (options["unsetOnly"].is_true() && !text_of(old).empty()) return old;
    return set_scalar(context, old, string_node(name.text(), name));
  };
  const FieldSpec own({}, "metadata/namespace", true);
  for (const std::size_t i : stage.resources.all()) {
    if (context.failed()) return;
    stage.resources.remember_id(context, i);
    const Id id = stage.resources[i].id;
    Value root = stage.resources[i].root;
    if (id.scope != kClusterScope) root = edit_field(context, root, own, blank, set);
    if (is_binding(id.gvk.kind)) root = set_subject_namespaces(context, root, mode, blank, set);
    for (const FieldSpec& spec : specs) {
      if (spec.gvk.selects(id.gvk) && !is_overruled(spec, id.gvk))
        root = edit_field(context, root, spec, blank, set);
    }
    stage.resources.set_root(context, i, root);
  }
  stage.resources.check_unique(context, name);
}

void add_prefix(const Stage& stage, Value prefix, const FieldSpecs& specs) {
  add_affix(stage, prefix, specs, true);
}

void add_suffix(const Stage& stage, Value suffix, const FieldSpecs& specs) {
  add_affix(stage, suffix, specs, false);
}

void add_pairs(const Stage& stage, Value pairs, const FieldSpecs& specs) {
  if (pairs.size() == 0) return;
  Context& context = stage.context;
  std::vector<Member> added;
  std::size_t bytes = 0;
  for (const auto& [key, value] : pairs.members()) {
    added.push_back({key, linked(context, string_node(value.text(), value))});
    bytes += key.text().size() + value.text().size();
  }
  // The one node of a pair also takes on the style of each value that it is written over.
  std::vector<Style> styles(added.size());
  const std::function<Value(Value)> add = [&](Value map) {
    if (is_null(map) || !context.charge(pairs, bytes)) return map;
    if (!map.is_map()) return context.fail(map, "this must be a map, since labels or annotations go into it");
    std::vector<Member> members(map.members().begin(), map.members().end());
    for (const Member& pair : added) {
      const Member* old = map.find(pair.name());
      Style& style = styles[&pair - added.data()];
      style = old == nullptr ? std::max(style, style_of(pair.value))
                             : std::max(style_of(old->value), Style::string);
      if (old == nullptr) {
        members.push_back(pair);
      } else {
        members[old - map.members().data()] = with_value(*old, overwrite(context, old->value, pair.value));
      }
    }
    return map_like(context, map, std::move(members));
  };
  for (const std::size_t i : stage.resources.all()) {
    const Resource& resource = stage.resources[i];
    std::ranges::fill(styles, Style::plain);
    const Value root = edit_fields(context, resource.root, resource.id.gvk, specs, empty_map_at(pairs), add);
    for (std::size_t k = 0; k < added.size(); ++k) {
      if (styles[k] != Style::plain && styles[k] != style_of(added[k].value))
        context.linked_writes.emplace_back(added[k].value, styled(added[k].value, styles[k]));
    }
    stage.resources.set_root(context, i, root);
  }
}

void set_replicas(const Stage& stage, Value replica, const FieldSpecs& specs) {
  Context& context = stage.context;
  const std::string_view name = replica["name"].text();
  const Value at = replica["count"].exists() ? replica["count"] : replica;
  const Value count = scalar(context.keep(at, std::to_string(replica["count"].integer())), Style::plain, at);
  bool is_found = false;
  for (const FieldSpec& spec : specs) {
    for (const std::size_t i : stage.resources.named(name)) {
      const Resource& resource = stage.resources[i];
      if (!resource.has_had_id([&](const Id& id) { return id.name == name && spec.gvk.selects(id.gvk); }))
        continue;
      is_found = true;
      if (!spec.gvk.selects(resource.id.gvk)) continue;
      stage.resources.set_root(context, i,
                               edit_field(context, resource.root, spec, scalar("", Style::plain, at),
                                          [&](Value old) { return set_scalar(context, old, count); }));
    }
  }
  if (!is_found) context.fail(replica, "no object that has replicas is called {}", in_quotes(name));
}

}  // namespace kfast::kustomize
