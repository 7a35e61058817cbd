#include "plan/inventory.h"

#include <algorithm>

#include "base/text.h"
#include "manifest/metadata.h"
#include "merge/ownership.h"
#include "plan/applyset.h"
#include "value/json_reader.h"

namespace kfast {
namespace {

bool describes_another_object(std::string_view last_applied, const Resource& resource, Value live) {
  const Result<JsonDocument> manifest = JsonDocument::parse(std::string(last_applied));
  if (!manifest) return false;
  const auto differs = [](Value written, std::string_view actual) {
    return !written.text().empty() && written.text() != actual;
  };
  const Object object{.api_version = (*manifest)["apiVersion"].text()};
  // Several kinds have moved from one built-in group to another.
  const bool has_other_group = !object.api_version.empty() && object.group() != resource.group &&
                               !(is_builtin_group(object.group()) && is_builtin_group(resource.group));
  const Value metadata = (*manifest)["metadata"];
  return has_other_group || differs((*manifest)["kind"], resource.kind) ||
         differs(metadata["name"], live["metadata"]["name"].text()) ||
         (resource.is_namespaced && differs(metadata["namespace"], live["metadata"]["namespace"].text()));
}

bool was_applied_server_side(Value live, std::string_view manager) {
  return std::ranges::any_of(live["metadata"]["managedFields"].items(), [&](Value entry) {
    return entry["operation"].text() == "Apply" && entry["subresource"].text().empty() &&
           is_one_of(entry["manager"].text(), {manager, kServerSideManager});
  });
}

bool has_controller(Value live) {
  return std::ranges::any_of(live["metadata"]["ownerReferences"].items(),
                             [](Value owner) { return owner["controller"].is_true(); });
}

// Some operators keep a last-applied annotation of their own on what they make.
bool was_annotated_by_others(Value live, std::string_view manager) {
  const std::set<std::string_view> writers = owners_of_last_applied(live, "Update");
  return !writers.empty() && std::ranges::none_of(writers, [&](std::string_view writer) {
    return writer == manager || (writer.starts_with("kubectl") && writer != "kubectl-create");
  });
}

std::string address_of(std::string_view group_kind, std::string_view namespace_name, std::string_view name) {
  return fmt::format("{}/{}/{}", group_kind, namespace_name, name);
}

// Controllers delete a token with its account, and a volume with its claim unless it is to be retained.
std::string tie_of(const Resource& resource, Value live) {
  const Value account = annotation(live, "kubernetes.io/service-account.name");
  if (resource.is("", "Secret") && account.exists())
    return address_of("ServiceAccount", live["metadata"]["namespace"].text(), account.text());
  const Value claim = live["spec"]["claimRef"];
  if (resource.is("", "PersistentVolume") && claim.is_set() &&
      live["spec"]["persistentVolumeReclaimPolicy"].text() != "Retain")
    return address_of("PersistentVolumeClaim", claim["namespace"].text(), claim["name"].text());
  return "";
}

std::vector<std::string> owners_of(Value object) {
  std::vector<std::string> uids;
  for (const Value owner : object["metadata"]["ownerReferences"].items())
    uids.emplace_back(owner["uid"].text());
  return uids;
}

}  // namespace

std::vector<std::string> owners_dropped_by(Value manifest, Value live) {
  if (live["metadata"]["ownerReferences"].size() == 0) return {};
  const Result<JsonDocument> before = JsonDocument::parse(std::string(annotation(live, kLastApplied).text()));
  if (!before) return {};
  std::vector<std::string> dropped = owners_of(before->root());
  for (const std::string& kept : owners_of(manifest)) std::erase(dropped, kept);
  return dropped;
}

std::string ObjectSummary::address() const {
  return address_of(resource->group_kind(), namespace_name, name);
}

Origin origin_of(const Resource& resource, Value live, std::string_view manager) {
  if (was_applied_server_side(live, manager)) return Origin::applied;
  // Endpoints get the labels of their Service without a reference to it.
  const bool has_owner = live["metadata"]["ownerReferences"].size() > 0 || resource.is("", "Endpoints");
  const Value last_applied = annotation(live, kLastApplied);
  if (!last_applied.exists()) return has_owner ? Origin::made_by_owner : Origin::unmarked;
  if (describes_another_object(last_applied.text(), resource, live)) return Origin::copied_annotation;
  return has_controller(live) && was_annotated_by_others(live, manager) ? Origin::made_by_owner
                                                                        : Origin::applied;
}

ObjectSummary ObjectSummary::of(const Resource& resource, Value live) {
  const Value metadata = live["metadata"];
  ObjectSummary summary{&resource, std::string(metadata["namespace"].text()),
                        std::string(metadata["name"].text()), std::string(metadata["uid"].text())};
  summary.owners = owners_of(live);
  summary.tied_to = tie_of(resource, live);
  summary.hook_of = metadata["labels"][kHookOf].text();
  summary.is_going = metadata["deletionTimestamp"].is_set();
  summary.keep = keep_marks_of(live);
  summary.is_bound_claim =
      resource.is("", "PersistentVolumeClaim") &&
      (!live["spec"]["volumeName"].text().empty() || live["status"]["phase"].text() == "Bound");
  return summary;
}

}  // namespace kfast
