#include "repo/fragments.h"

#include <re2/re2.h>

#include "base/text.h"
#include "validate/judge.h"

namespace kfast::repo {
namespace {

bool has_directive(Value value) {
  return std::ranges::any_of(value.items(), has_directive) ||
         std::ranges::any_of(value.members(), [](const Member& one) {
           return is_one_of(cut(one.name(), '/').first,
                            {"$patch", "$retainKeys", "$setElementOrder", "$deleteFromPrimitiveList"}) ||
                  has_directive(one.value);
         });
}

// The file or its folder. A dispatcher is no patch.
bool is_named_as_patch(std::string_view file) {
  static const RE2 kPatch(R"((^|[^A-Za-z])[Pp]atch(es)?([^a-z/][^/]*)?(/[^/]*)?$|[a-z]Patch[^/]*$)");
  return RE2::PartialMatch(file, kPatch);
}

// Whoever writes out a whole Pod means a manifest, whatever is missing around it.
bool has_whole_pod(const Object& object) {
  const Value pod = object.root["spec"]["template"];
  const std::span<const Value> containers = pod["spec"]["containers"].items();
  const bool has_images =
      !containers.empty() && std::ranges::all_of(containers, [](Value one) { return one["image"].exists(); });
  return object.root["spec"]["selector"].exists() ? !containers.empty() && pod["metadata"].exists()
                                                  : has_images && pod["metadata"]["labels"].exists();
}

}  // namespace

bool is_fragment(const Object& object, const ManifestSet& set, const Criteria& criteria) {
  const bool is_named_so = is_named_as_patch(object.source->file());
  const Resource* resource = criteria.known.resources.find(object.api_version, object.kind);
  const KindSchema* schema = criteria.known.schemas.find(object.api_version, object.kind);
  if (resource == nullptr || schema == nullptr)
    return is_named_so && set.is_among_kustomizations && contains(object.group(), ".");
  if (!schema->is_custom && !object.is_crd() && has_directive(object.root)) return true;
  if (!is_named_so && (!set.is_among_kustomizations || has_whole_pod(object))) return false;
  const bool is_deep = is_named_so || is_one_of(object.kind, {"Job", "CronJob"});
  const std::vector<Finding> findings =
      Judge(*resource, *schema, criteria.release).check(object, object.root);
  // A misspelt field is a likelier reason than a patch for the right one to be missing.
  if (!is_named_so && std::ranges::count(findings, id_of(Rule::unknown_field), &Finding::rule) > 0)
    return false;
  return std::ranges::any_of(findings, [&](const Finding& one) {
    return one.severity == Severity::error && one.rule == id_of(Rule::required_field) &&
           !one.field.starts_with("metadata") && (is_deep || std::ranges::count(one.field, '.') <= 1);
  });
}

}  // namespace kfast::repo
