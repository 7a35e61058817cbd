#include "kustomize/field_specs.h"

#include <algorithm>

#include "base/text.h"
#include "value/tree_builder.h"

namespace kfast::kustomize {
namespace {

constexpr std::array<std::pair<std::string_view, FieldSpecs Configuration::*>, 9> kSpecLists = {{
    {"namePrefix", &Configuration::name_prefix},
    {"nameSuffix", &Configuration::name_suffix},
    {"namespace", &Configuration::namespaces},
    {"commonLabels", &Configuration::common_labels},
    {"templateLabels", &Configuration::template_labels},
    {"commonAnnotations", &Configuration::common_annotations},
    {"varReference", &Configuration::vars},
    {"images", &Configuration::images},
    {"replicas", &Configuration::replicas},
}};

template <class Entry>
void sort_entries(std::vector<Entry>& entries, Gvk Entry::*gvk) {
  std::ranges::stable_sort(entries, [&](const Entry& a, const Entry& b) {
    if (a.*gvk == b.*gvk) return false;
    const int difference = default_rank((a.*gvk).kind) - default_rank((b.*gvk).kind);
    return difference != 0 ? difference < 0 : (a.*gvk).sort_text() < (b.*gvk).sort_text();
  });
}

struct FieldEdit {
  Context& context;
  const FieldSpec& spec;
  Value blank;
  const std::function<Value(Value)>& edit;

  [[nodiscard]] Value below(Value node, std::size_t step) const {
    if (step == spec.steps.size()) return edit(node);
    if (node.is_list()) return edit_items(context, node, [&](Value item) { return below(item, step); });
    if (node.is_map()) return in_map(node, step);
    if (is_null(node)) return node;
    return context.fail(node, "this must be a map or a list, since kustomize looks for {} in it",
                        in_quotes(spec.path));
  }

  [[nodiscard]] Value in_map(Value map, std::size_t step) const {
    std::string_view key = spec.steps[step];
    const bool is_list = key.ends_with("[]");
    if (is_list) key.remove_suffix(2);
    if (spec.origin.exists() && (key.empty() || key != trim(key) || key == "-" || key == "*" ||
                                 key.starts_with('[') || parse_integer(key))) {
      return context.hand_over(spec.origin, "kfast takes only the names of fields in this path");
    }
    Value child = map[key];
    if (is_list) {
      if (is_null(child)) child = list_like(context, styled(child, Style::plain), {});
    } else if (spec.creates && blank.exists() && !is_set(child)) {
      child = step + 1 == spec.steps.size() ? blank : empty_map_at(blank);
      if (!map[key].exists()) key = context.keep(blank, key);
    }
    return child.exists() ? with_member(context, map, key, below(child, step + 1)) : map;
  }
};

}  // namespace

FieldSpec::FieldSpec(const Gvk& kinds, std::string_view field_path, bool creates_field)
    : gvk(kinds), path(field_path), steps(split_path(field_path, '/')), creates(creates_field) {}

std::vector<std::string> split_path(std::string_view path, char separator) {
  if (path.starts_with(separator)) path.remove_prefix(1);
  std::vector<std::string> steps(1);
  for (const char c : path) {
    if (c != separator) {
      steps.back() += c;
    } else if (steps.back().ends_with('\\')) {
      steps.back().back() = separator;
    } else {
      steps.emplace_back();
    }
  }
  return steps;
}

FieldSpecs read_field_specs(Context& context, Value list) {
  FieldSpecs specs;
  for (const Value entry : list.items()) {
    specs.emplace_back(Gvk::of(entry), entry["path"].text(), entry["create"].is_true()).origin = entry;
    if (specs.back().steps.size() > kMaxDepth)
      context.fail(entry, "this path has more than {} steps", kMaxDepth);
  }
  return specs;
}

Configuration read_configuration(Context& context, Value file) {
  Configuration configuration;
  for (const auto& [name, list] : kSpecLists) configuration.*list = read_field_specs(context, file[name]);
  for (const Value entry : file["nameReference"].items())
    configuration.name_references.push_back({Gvk::of(entry), read_field_specs(context, entry["fieldSpecs"])});
  sort_by_kind(configuration);
  return configuration;
}

void add_field_specs(Context& context, FieldSpecs& specs, const FieldSpecs& more) {
  for (const FieldSpec& spec : more) {
    if (!context.charge(spec.origin, specs.size())) return;
    const auto same = std::ranges::find_if(specs, [&](const FieldSpec& known) {
      return known.path == spec.path && spec.gvk.selects(known.gvk);
    });
    if (same == specs.end()) {
      specs.push_back(spec);
    } else if (same->creates != spec.creates) {
      context.fail(spec.origin.exists() ? spec.origin : same->origin,
                   "another field spec for {} disagrees with this one on `create`", in_quotes(spec.path));
    }
  }
}

Configuration merged(Context& context, Configuration first, const Configuration& second) {
  for (const auto& [name, list] : kSpecLists) add_field_specs(context, first.*list, second.*list);
  for (const NameReference& reference : second.name_references) {
    if (!context.charge({}, first.name_references.size())) break;
    const auto same = std::ranges::find(first.name_references, reference.target, &NameReference::target);
    if (same == first.name_references.end()) {
      first.name_references.push_back(reference);
    } else {
      add_field_specs(context, same->referrers, reference.referrers);
    }
  }
  sort_by_kind(first);
  return first;
}

void sort_by_kind(Configuration& configuration) {
  for (const auto& [name, list] : kSpecLists) sort_entries(configuration.*list, &FieldSpec::gvk);
  sort_entries(configuration.name_references, &NameReference::target);
}

Value edit_field(Context& context, Value object, const FieldSpec& spec, Value blank,
                 const std::function<Value(Value)>& edit) {
  return context.failed() ? object : FieldEdit{context, spec, blank, edit}.below(object, 0);
}

Value edit_fields(Context& context, Value object, const Gvk& gvk, const FieldSpecs& specs, Value blank,
                  const std::function<Value(Value)>& edit) {
  for (const FieldSpec& spec : specs) {
    if (spec.gvk.selects(gvk)) object = edit_field(context, object, spec, blank, edit);
  }
  return object;
}

Value set_scalar(Context& context, Value old, Value node) {
  if (old.is_string()) return overwrite(context, old, node);
  return context.fail(old, "kustomize is to set a single value here, but this is {}", describe(old.type()));
}

}  // namespace kfast::kustomize
