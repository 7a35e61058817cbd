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

}  // namespace

KeepMarks keep_marks_of(Value live) {
  KeepMarks marks;
  for (const KeepMark& mark : kKeepMarks) {
    for (const std::string_view item : split(live["metadata"][mark.place][mark.key].text(), ',')) {
      if (to_lower(trim(item)) != mark.value) continue;
      marks.from_any_delete = mark.key;
      if (mark.stops_prune) marks.from_prune = mark.key;
    }
  }
  return marks;
}

}  // namespace kfast
