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

void check_wanted_storage(const Field& spec, const Subject& owner) {
  check_access_modes(spec["accessModes"]);
  check_storage_size(spec["resources"]["requests"]["storage"]);
  check_label_selector(spec["selector"]);
  check_text(spec["storageClassName"], kDnsSubdomain);
  check_volume_mode(spec["volumeMode"]);
  if (has(owner, Feature::volume_attributes_classes))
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
  if (!has(claim, Feature::shrinking_claims) ||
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
  // A reference into another namespace is behind a feature gate, and dropped.
  const Field reference = spec["dataSourceRef"];
  if (reference.is_set() && reference["namespace"].is_empty()) {
    check_data_sources(spec["dataSource"], reference);
  } else if (is_kept_alone(spec["dataSource"])) {
    check_data_source(spec["dataSource"]);
  }
}

void check_claim_update(const Subject& claim) {
  const Field spec = claim.object["spec"];
  const Value old = claim.old["spec"];
  check_members_unchanged(spec, old,
                          {"resources", "volumeName", "storageClassName", "volumeAttributesClassName",
                           "dataSource", "dataSourceRef"});
  check_members_unchanged(spec["resources"], old["resources"], {"requests"});
  check_resize(claim);
  if (!old["volumeName"].text().empty()) check_unchanged(spec["volumeName"], old["volumeName"]);
  if (old["storageClassName"].is_set()) check_unchanged(spec["storageClassName"], old["storageClassName"]);
  if (has(claim, Feature::volume_attributes_classes) && claim.old["status"]["phase"].text() != "Bound") {
    check_unchanged(spec["volumeAttributesClassName"], old["volumeAttributesClassName"]);
  }
  // Each of the two is filled in from the other.
  for (const std::string_view key : {"dataSource", "dataSourceRef"}) {
    if (is_kept_alone(spec[key]) && spec[key]["namespace"].is_empty()) check_unchanged(spec[key], old[key]);
  }
  // The class may move from the annotation to the field.
  const Field annotation = claim.object["metadata"]["annotations"][kClassAnnotation];
  if (annotation.is_set() || !spec["storageClassName"].is_set()) {
    check_unchanged(annotation, claim.old["metadata"]["annotations"][kClassAnnotation]);
  }
}

}  // namespace kfast::rules::volume
