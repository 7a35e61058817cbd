#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/metadata.h"
#include "validate/volume/common.h"
#include "validate/volume/kinds.h"

namespace kfast::rules::volume {
namespace {

constexpr std::string_view kClassAnnotation = "volume.beta.kubernetes.io/storage-class";

void check_data_source(const Field& source) {
  if (!source.is_set()) return;
  require(source["name"]);
  check_text(source["apiGroup"], kDnsSubdomain);
  if (require(source["kind"]) && source["apiGroup"].is_empty() &&
      source["kind"].text() != "PersistentVolumeClaim") {
    source["apiGroup"].reject(Rule::required_field, "is required for any kind but PersistentVolumeClaim");
  }
}

void check_data_sources(const Field& source, const Field& reference) {
  check_data_source(source);
  check_data_source(reference);
  check_text(reference["namespace"], kDnsLabel);
  if (!source.is_set() || !reference.is_set()) return;
  if (!reference["namespace"].is_empty())
    return source.reject(Rule::forbidden_field, "is not allowed when dataSourceRef has a namespace");
  for (const std::string_view key : {"apiGroup", "kind", "name"}) {
    if (source[key].text() != reference[key].text() || source[key].is_set() != reference[key].is_set()) {
      source[key].reject("must be the same as in dataSourceRef");
    }
  }
}

// Alone, a claim's dataSource is dropped unless it is one of the two kinds that it was made for.
bool is_kept_alone(const Field& source) {
  const std::string_view group = source["apiGroup"].text();
  const std::string_view kind = source["kind"].text();
  return group.empty() ? kind == "PersistentVolumeClaim"
                       : group == "snapshot.storage.k8s.io" && kind == "VolumeSnapshot";
}

bool keeps_reference(const Subject& claim) {
  const Field reference = claim.object["spec"]["dataSourceRef"];
  return reference.is_set() &&
         (reference["namespace"].is_empty() || has(claim, "CrossNamespaceVolumeDataSource"));
}

bool keeps_source(const Subject& claim) {
  const Field source = claim.object["spec"]["dataSource"];
  const Value old = claim.old["spec"];
  return source.is_set() && (keeps_reference(claim) || is_kept_alone(source) || old["dataSource"].is_set() ||
                             old["dataSourceRef"].is_set());
}

// Each of the two is filled in from the other, so it is enough to compare one.
void check_source_unchanged(const Subject& claim, const Changes& changes) {
  const Field spec = claim.object["spec"];
  const Value old = claim.old["spec"];
  const Value before = old[old["dataSourceRef"].is_set() ? "dataSourceRef" : "dataSource"];
  const Field now = spec[keeps_reference(claim) ? "dataSourceRef" : "dataSource"];
  if ((keeps_reference(claim) || keeps_source(claim)) != before.is_set()) return reject_change(now);
  if (before.is_set()) changes.check_members({now, before, "dataSourceRef"});
}

// A class may be given once, and may move from the old annotation to the field.
void check_class_update(const Subject& claim, const Changes& changes) {
  const Versions spec = versions_of(claim)["spec"];
  const Versions annotation = versions_of(claim)["metadata"]["annotations"][kClassAnnotation];
  const Field name = spec.now["storageClassName"];
  const bool is_given = name.is_set() && !spec.before["storageClassName"].is_set() &&
                        (!annotation.before.exists() || annotation.before.text() == name.text());
  if (!is_given) changes.check_member(spec, "storageClassName");
  if (!is_given || annotation.now.is_set()) check_unchanged(annotation.now, annotation.before);
}

void check_attributes_class_update(const Subject& claim, const Changes& changes) {
  const Versions spec = versions_of(claim)["spec"];
  const Versions name = spec["volumeAttributesClassName"];
  const Value status = claim.old["status"];
  if (status["phase"].text() != "Bound") return changes.check_member(spec, name.name);
  if (status["currentVolumeAttributesClassName"].is_set() && name.now.is_empty() &&
      !name.before.text().empty())
    name.now.reject("cannot be removed once a class is in effect");
}

void check_wanted_storage(const Field& spec, const Subject& owner) {
  check_access_modes(spec["accessModes"]);
  check_storage_size(spec["resources"]["requests"]["storage"]);
  check_label_selector(spec["selector"]);
  check_text(spec["storageClassName"], kDnsSubdomain);
  check_volume_mode(spec["volumeMode"]);
  if (is_kept(spec["volumeAttributesClassName"], owner, "VolumeAttributesClass"))
    check_text(spec["volumeAttributesClassName"], kDnsSubdomain);
}

void check_resize(const Subject& claim) {
  const Field size = claim.object["spec"]["resources"]["requests"]["storage"];
  const auto millis = [](Value value) { return quantity_or_zero(value).millis(); };
  const std::int64_t wanted = millis(size.value());
  const std::int64_t before = millis(claim.old["spec"]["resources"]["requests"]["storage"]);
  if (wanted == before) return;
  if (claim.old["status"]["phase"].text() != "Bound")
    return size.reject(Rule::immutable_field, "cannot change until the claim is bound");
  if (wanted > before) return;
  if (!has(claim, "RecoverVolumeExpansionFailure") ||
      wanted <= millis(claim.old["status"]["capacity"]["storage"])) {
    size.reject("cannot shrink");
  }
}

}  // namespace

void check_claim_template_spec(const Field& spec, const Subject& owner) {
  check_wanted_storage(spec, owner);
  check_data_sources(spec["dataSource"], spec["dataSourceRef"]);
}

void check_claim(const Subject& claim) {
  const Field spec = claim.object["spec"];
  check_wanted_storage(spec, claim);
  const Field reference = spec["dataSourceRef"];
  if (keeps_reference(claim)) return check_data_sources(spec["dataSource"], reference);
  is_kept(reference, claim, "CrossNamespaceVolumeDataSource");
  if (keeps_source(claim)) check_data_source(spec["dataSource"]);
}

void check_claim_update(const Subject& claim) {
  const Changes changes(claim);
  const Versions spec = versions_of(claim)["spec"];
  changes.check_members(
      spec, {"resources", spec.before["volumeName"].text().empty() ? "volumeName" : "", "storageClassName",
             "volumeAttributesClassName", "dataSource", "dataSourceRef"});
  changes.check_members(spec["resources"], {"requests"});
  changes.check_members(spec["resources"]["requests"], {"storage"});
  check_resize(claim);
  check_class_update(claim, changes);
  check_attributes_class_update(claim, changes);
  check_source_unchanged(claim, changes);
}

}  // namespace kfast::rules::volume
