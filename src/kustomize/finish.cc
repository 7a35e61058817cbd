#include <algorithm>
#include <map>

#include "base/text.h"
#include "kustomize/documents.h"
#include "kustomize/resolve.h"
#include "kustomize/transformers.h"

namespace kfast::kustomize {
namespace {

class OutputOrder {
 public:
  explicit OutputOrder(Value lists) : is_custom_(lists.exists()) {
    int rank = -static_cast<int>(lists["orderFirst"].size());
    for (const Value kind : lists["orderFirst"].items()) ranks_[kind.text()] = rank++;
    for (const Value kind : lists["orderLast"].items()) ranks_[kind.text()] = ++rank;
  }

  void sort(const ResourceSet& resources, ResourceSet::Indices& indices) const {
    std::vector<std::tuple<int, std::string, std::string, std::size_t>> keys;
    keys.reserve(indices.size());
    for (const std::size_t i : indices) {
      const Id& id = resources[i].id;
      const std::string_view scope = resources[i].namespace_name();
      // A real Namespace goes before a custom kind of that name.
      const bool is_namespace = id.gvk.kind == "Namespace" && id.gvk.group.empty();
      keys.emplace_back(
          rank_of(id.gvk.kind), is_namespace && !is_custom_rank_shared() ? "" : id.gvk.sort_text(),
          fmt::format("{}|{}", scope.empty() ? "~X" : scope, id.name.empty() ? "~N" : id.name), i);
    }
    std::ranges::sort(keys);
    std::ranges::transform(keys, indices.begin(), [](const auto& key) { return std::get<3>(key); });
  }

 private:
  [[nodiscard]] bool is_custom_rank_shared() const { return rank_of("Namespace") == 0; }

  [[nodiscard]] int rank_of(std::string_view kind) const {
    if (!is_custom_) return default_rank(kind);
    const auto found = ranks_.find(kind);
    return found == ranks_.end() ? 0 : found->second;
  }

  bool is_custom_;
  std::map<std::string_view, int> ranks_;
};

Value without_build_annotations(Context& context, Value object) {
  const Value annotations = object["metadata"]["annotations"];
  if (!annotations.exists()) return object;
  const Value kept = edit_members(context, annotations, [&](const Member& member) {
    if (member.name() == kHistoryAnnotation) return Value();
    if (member.name().starts_with("internal.config.kubernetes.io/"))
      return context.hand_over(member.key, "this annotation is internal to kustomize");
    const bool is_dropped =
        is_one_of(member.name(),
                  {"config.kubernetes.io/path", "config.kubernetes.io/index", "config.kubernetes.io/origin",
                   "config.k8s.io/id", "alpha.config.kubernetes.io/transformations"});
    return is_dropped ? Value() : member.value;
  });
  return with_metadata(context, object, "annotations", as_string_map(context, kept));
}

bool is_local_configuration(Value object) {
  const Value mark = object["metadata"]["annotations"]["config.kubernetes.io/local-config"];
  return mark.exists() && mark.text() != "false";
}

}  // namespace

std::vector<Value> finish(const Stage& stage, Value sort_options) {
  Context& context = stage.context;
  ResourceSet& resources = stage.resources;
  const std::string_view order = sort_options.exists() ? sort_options["order"].text() : "legacy";
  if (order != "legacy" && (order != "fifo" || sort_options["legacySortOptions"].exists()))
    context.fail(sort_options, "the order must be legacy, or fifo without legacySortOptions");
  // kustomize finds local configuration by its id, and would keep it beside an object with the same.
  resources.check_unique(context);
  for (const std::size_t i : resources.all()) {
    if (check_identity(context, resources[i].root) && is_local_configuration(resources[i].root))
      resources.set_root(context, i, {});
  }
  ResourceSet::Indices indices = resources.all();
  if (order == "legacy") OutputOrder(sort_options["legacySortOptions"]).sort(resources, indices);
  std::vector<Value> objects;
  objects.reserve(indices.size());
  for (const std::size_t i : indices)
    objects.push_back(resolve(context, without_build_annotations(context, resources[i].root)));
  return objects;
}

}  // namespace kfast::kustomize
