#include "plan/annotations.h"

#include <array>

#include "base/text.h"

namespace kfast {
namespace {

struct KeepMark {
  std::string_view key;
  std::string_view value;  // In lower case; one item of a list with commas.
  bool stops_prune = true;
  std::string_view place = "annotations";
};

constexpr auto kKeepMarks = std::to_array<KeepMark>({
    {"helm.sh/resource-policy", "keep"},
    {"argocd.argoproj.io/sync-options", "prune=false"},
    {"argocd.argoproj.io/sync-options", "prune=confirm"},
    {"argocd.argoproj.io/sync-options", "delete=false", false},
    {"kustomize.toolkit.fluxcd.io/prune", "disabled"},
    {"kustomize.toolkit.fluxcd.io/prune", "disabled", true, "labels"},
    {"kapp.k14s.io/delete-strategy", "orphan"},
    {"cli-utils.sigs.k8s.io/on-remove", "keep"},
    {"client.lifecycle.config.k8s.io/deletion", "detach"},
});

constexpr std::string_view kHelmHook = "helm.sh/hook";
constexpr std::string_view kHelmWeight = "helm.sh/hook-weight";
constexpr std::string_view kHelmPolicy = "helm.sh/hook-delete-policy";
constexpr std::string_view kArgoHook = "argocd.argoproj.io/hook";
constexpr std::string_view kArgoWave = "argocd.argoproj.io/sync-wave";
constexpr std::string_view kArgoPolicy = "argocd.argoproj.io/hook-delete-policy";

struct HookWord {
  std::string_view key;
  std::string_view word;
  std::optional<Phase> phase;
};

constexpr auto kHookWords = std::to_array<HookWord>({
    {kHelmHook, "pre-install", Phase::pre_install},
    {kHelmHook, "post-install", Phase::post_install},
    {kHelmHook, "pre-upgrade", Phase::pre_upgrade},
    {kHelmHook, "post-upgrade", Phase::post_upgrade},
    {kHelmHook, "pre-rollback", Phase::pre_rollback},
    {kHelmHook, "post-rollback", Phase::post_rollback},
    {kHelmHook, "pre-delete", Phase::pre_delete},
    {kHelmHook, "post-delete", Phase::post_delete},
    {kHelmHook, "test", {}},
    {kHelmHook, "test-success", {}},
    {kHelmHook, "test-failure", {}},
    {kArgoHook, "PreSync", Phase::pre_install},
    {kArgoHook, "PreSync", Phase::pre_upgrade},
    {kArgoHook, "Sync", Phase::apply},
    {kArgoHook, "PostSync", Phase::post_install},
    {kArgoHook, "PostSync", Phase::post_upgrade},
    {kArgoHook, "SyncFail", Phase::on_failure},
    {kArgoHook, "PreDelete", Phase::pre_delete},
    {kArgoHook, "PostDelete", Phase::post_delete},
    {kArgoHook, "Skip", {}},
});

struct PolicyWord {
  std::string_view key;
  std::string_view word;
  bool OrderMarks::*mark;
};

constexpr auto kPolicyWords = std::to_array<PolicyWord>({
    {kHelmPolicy, "before-hook-creation", &OrderMarks::is_deleted_before_run},
    {kHelmPolicy, "hook-succeeded", &OrderMarks::is_deleted_on_success},
    {kHelmPolicy, "hook-failed", &OrderMarks::is_deleted_on_failure},
    {kArgoPolicy, "BeforeHookCreation", &OrderMarks::is_deleted_before_run},
    {kArgoPolicy, "HookSucceeded", &OrderMarks::is_deleted_on_success},
    {kArgoPolicy, "HookFailed", &OrderMarks::is_deleted_on_failure},
});

std::vector<std::string_view> items_of(Value text) {
  std::vector<std::string_view> items;
  for (const std::string_view item : split(text.text(), ',')) {
    if (!trim(item).empty()) items.push_back(trim(item));
  }
  return items;
}

// Calls `take` with each entry of the table that the annotation names.
template <class Table, class Take>
std::optional<BadMark> read_words(Value annotations, std::string_view key, const Table& table, Take take) {
  for (const std::string_view item : items_of(annotations[key])) {
    std::vector<std::string_view> known;
    bool is_known = false;
    for (const auto& entry : table) {
      if (entry.key != key) continue;
      if (known.empty() || known.back() != entry.word) known.push_back(entry.word);
      if (to_lower(entry.word) != to_lower(item)) continue;
      is_known = true;
      take(entry);
    }
    if (!is_known) return BadMark{key, fmt::format("{} is none of {}", in_quotes(item), join(known, ", "))};
  }
  return std::nullopt;
}

std::optional<BadMark> read_hook(Value annotations, OrderMarks& marks) {
  marks.is_from_argo = !items_of(annotations[kArgoHook]).empty();
  bool is_skipped = false;
  std::optional<BadMark> fault = read_words(annotations, marks.is_from_argo ? kArgoHook : kHelmHook,
                                            kHookWords, [&](const HookWord& one) {
                                              if (one.phase) marks.phases.push_back(*one.phase);
                                              is_skipped = is_skipped || one.word == "Skip";
                                            });
  if (is_skipped) marks.phases.clear();
  for (const std::string_view key : {kHelmPolicy, kArgoPolicy}) {
    if (!fault)
      fault =
          read_words(annotations, key, kPolicyWords, [&](const PolicyWord& one) { marks.*one.mark = true; });
  }
  if (!marks.is_deleted_on_success && !marks.is_deleted_on_failure) marks.is_deleted_before_run = true;
  return fault;
}

std::optional<BadMark> read_dependencies(Value annotations, OrderMarks& marks) {
  for (const std::string_view item : items_of(annotations[kDependsOn])) {
    const std::vector<std::string_view> parts = split(item, '/');
    const bool has_namespace = parts.size() == 5 && parts[1] == "namespaces";
    if ((parts.size() != 3 && !has_namespace) || std::count(parts.begin() + 1, parts.end(), "") > 0) {
      return BadMark{kDependsOn, fmt::format("{} is neither GROUP/namespaces/NAMESPACE/KIND/NAME nor "
                                             "GROUP/KIND/NAME; the core group is empty",
                                             in_quotes(item))};
    }
    marks.dependencies.push_back(
        {parts[0], parts[parts.size() - 2], has_namespace ? parts[2] : "", parts.back()});
  }
  return std::nullopt;
}

// `word` is in lower case, and one item of a list with commas.
bool says(Value text, std::string_view word) {
  return std::ranges::any_of(split(text.text(), ','),
                             [&](std::string_view item) { return to_lower(trim(item)) == word; });
}

}  // namespace

KeepMarks keep_marks_of(Value live) {
  KeepMarks marks;
  for (const KeepMark& mark : kKeepMarks) {
    if (!says(live["metadata"][mark.place][mark.key], mark.value)) continue;
    marks.from_any_delete = mark.key;
    if (mark.stops_prune) marks.from_prune = mark.key;
  }
  return marks;
}

UpdateMarks update_marks_of(Value manifest) {
  const Value marks = manifest["metadata"]["annotations"];
  const Value kapp = marks["kapp.k14s.io/update-strategy"];
  const Value argo = marks["argocd.argoproj.io/sync-options"];
  return {.is_create_only = says(marks["kustomize.toolkit.fluxcd.io/ssa"], "ifnotpresent") ||
                            says(kapp, "skip") ||
                            says(marks["client.lifecycle.config.k8s.io/mutation"], "ignore"),
          .may_recreate = says(marks["kustomize.toolkit.fluxcd.io/force"], "enabled") ||
                          says(kapp, "fallback-on-replace") ||
                          (says(argo, "force=true") && says(argo, "replace=true"))};
}

std::string Dependency::identity() const {
  return fmt::format("{}{}{}/{}/{}", kind, group.empty() ? "" : ".", group, namespace_name, name);
}

// Helm 2 marked CRDs with `crd-install`, which are ordinary members.
bool is_hook(Value manifest) {
  const Value annotations = manifest["metadata"]["annotations"];
  return !items_of(annotations[kArgoHook]).empty() ||
         (!items_of(annotations[kHelmHook]).empty() && !says(annotations[kHelmHook], "crd-install"));
}

tl::expected<OrderMarks, BadMark> order_marks_of(Value manifest) {
  const Value annotations = manifest["metadata"]["annotations"];
  OrderMarks marks;
  std::optional<BadMark> fault = read_dependencies(annotations, marks);
  std::string_view wave_key = kArgoWave;
  if (!fault && is_hook(manifest)) {
    fault = read_hook(annotations, marks);
    if (annotations[kHelmWeight].exists() && !(marks.is_from_argo && annotations[kArgoWave].exists()))
      wave_key = kHelmWeight;
  }
  if (fault) return tl::unexpected(std::move(*fault));
  const std::string_view text = trim(annotations[wave_key].text());
  const std::optional<std::int64_t> wave = text.empty() ? 0 : parse_integer(text);
  if (!wave) return tl::unexpected(BadMark{wave_key, in_quotes(text) + " is not a whole number"});
  marks.wave = *wave;
  return marks;
}

}  // namespace kfast
