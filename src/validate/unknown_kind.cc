#include "validate/unknown_kind.h"

#include <fmt/core.h>

#include <array>

#include "base/spelling.h"
#include "base/text.h"
#include "manifest/diagnosis.h"

namespace kfast {
namespace {

struct Retired {
  std::string_view kind;
  std::string_view advice;
};

constexpr std::array<Retired, 2> kRetiredKinds = {{
    {"PodSecurityPolicy", "PodSecurityPolicy was removed in 1.25; Pod Security Admission replaces it"},
    {"PodPreset", "PodPreset was removed in 1.20 and has no replacement"},
}};

// The same kind in another version of its group, or in the group that it moved to.
const Resource* successor_of(const Object& object, const Resources& known) {
  if (const Resource* sibling = known.find_preferred(object.group(), object.kind)) return sibling;
  if (contains(object.group(), ".")) return nullptr;
  const auto found = std::ranges::find_if(known.all(), [&](const Resource* resource) {
    return resource->kind == object.kind && is_builtin_group(resource->group);
  });
  return found == known.all().end() ? nullptr : *found;
}

std::string hint_for_kind(const Object& object, const Resources& known) {
  if (const Resource* successor = successor_of(object, known)) {
    return fmt::format("use apiVersion {}", successor->api_version());
  }
  for (const auto& [kind, advice] : kRetiredKinds) {
    if (kind == object.kind) return std::string(advice);
  }
  if (object.group() == "kustomize.config.k8s.io")
    return std::string(hint_for_stray_document("kustomization", {}));
  std::vector<std::string_view> kinds;
  for (const Resource* resource : known.all()) {
    if (resource->group == object.group()) kinds.push_back(resource->kind);
  }
  return did_you_mean(object.kind, kinds);
}

}  // namespace

Finding unknown_kind(const Object& object, const Resources& known, std::string_view otherwise) {
  Finding finding = object.finding(
      Severity::error, is_removed_kind(object, known) ? Rule::removed_api : Rule::unknown_kind, "",
      fmt::format("no matches for kind \"{}\" in version \"{}\"", object.kind, object.api_version));
  finding.hint = hint_for_kind(object, known);
  if (finding.hint.empty()) finding.hint = otherwise;
  return finding;
}

bool is_removed_kind(const Object& object, const Resources& known) {
  const bool is_retired = std::ranges::count(kRetiredKinds, object.kind, &Retired::kind) > 0;
  return is_builtin_group(object.group()) && (is_retired || successor_of(object, known) != nullptr);
}

}  // namespace kfast
