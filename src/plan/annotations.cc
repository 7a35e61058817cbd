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

}  // namespace kfast
