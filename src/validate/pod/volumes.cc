#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/pod/parts.h"
#include "validate/volume/common.h"
#include "validate/volume/kinds.h"

namespace kfast::rules::pod {
namespace {

void check_claim_template(const Field& claim, const Pod& pod) {
  if (!require(claim)) return;
  for (const auto [key, field] : claim["metadata"].entries()) {
    if (key == "labels") {
      check_labels(field);
    } else if (key == "annotations") {
      check_annotations(field);
    } else if (field.value().is_list() || !is_equivalent(field.value(), {})) {
      field.reject(Rule::forbidden_field, "is not allowed here: only labels and annotations are");
    }
  }
  volume::check_claim_template_spec(claim["spec"], pod.owner);
}

// An ephemeral volume's claim is named after the Pod and the volume.
void check_claim_names(const Field& volumes, const Pod& pod) {
  constexpr std::size_t kLongestName = 253;
  const std::string_view pod_name = pod.metadata["name"].text();
  for (const Field volume : volumes.items()) {
    if (volume["ephemeral"].is_set() && pod_name.size() + 1 + volume["name"].text().size() > kLongestName) {
      volume["name"].reject("and the Pod's name make a claim name of more than {} characters", kLongestName);
    }
    const Field claim = volume["persistentVolumeClaim"]["claimName"];
    if (!claim.text().starts_with(pod_name)) continue;
    const std::string_view rest = claim.text().substr(pod_name.size());
    if (rest.starts_with('-') && pod.volumes.find(rest.substr(1))["ephemeral"].is_set()) {
      claim.reject("is the claim that an ephemeral volume of this Pod creates");
    }
  }
}

void check_empty_dir(const Field& source, const Pod& pod) {
  const Field limit = source["sizeLimit"];
  if (limit.is_set() && quantity_of(limit.value()) < Quantity()) limit.reject("may not be negative");
  if (pod.keeps(source["mode"], "EmptyDirVolumeMode")) check_range(source["mode"], 0, 01777);
}

void check_image_source(const Field& source, const Pod& pod) {
  if (pod.is_pod || pod.has(Feature::checked_template_image_references)) require(source["reference"]);
  check_one_of(source["pullPolicy"], {"Always", "IfNotPresent", "Never"});
}

void check_source(std::string_view key, const Field& source, std::string_view volume_name, const Pod& pod) {
  if (key == "configMap" || key == "secret") {
    require(source[key == "secret" ? "secretName" : "name"]);
    check_key_files(source, pod);
  } else if (key == "emptyDir") {
    check_empty_dir(source, pod);
  } else if (key == "persistentVolumeClaim") {
    require(source["claimName"]);
  } else if (key == "projected") {
    check_projected_files(source, pod);
  } else if (key == "downwardAPI") {
    check_downward_files(source, pod);
  } else if (key == "ephemeral") {
    check_claim_template(source["volumeClaimTemplate"], pod);
  } else if (key == "image") {
    check_image_source(source, pod);
  } else {
    volume::check_storage_source(key, source, {.volume_name = volume_name});
  }
}

std::optional<Identity> volume_name_of(Value volume) { return Identity{{volume["name"].text()}}; }

std::optional<Identity> name_unless_image(Value volume) {
  return volume["image"].is_set() ? std::nullopt : std::optional(Identity{{volume["name"].text()}});
}

// A volume without a source is an emptyDir.
void check_volume(const Field& volume, const Pod& pod) {
  require_text(volume["name"], kDnsLabel);
  std::string_view chosen;
  for (const auto [key, source] : volume.entries()) {
    if (!source.value().is_map()) continue;
    if (!chosen.empty())
      return source.reject(Rule::forbidden_field, "is not allowed together with {}", chosen);
    chosen = key;
    check_source(key, source, volume["name"].text(), pod);
  }
}

}  // namespace

void check_volumes(const Field& volumes, const Pod& pod) {
  for (const Field volume : volumes.items()) {
    // Without its gate, an image volume is dropped whole.
    if (volume["image"].is_set() && !pod.keeps(volume["image"], "ImageVolume")) continue;
    // A StatefulSet's claim takes the place of a volume with its name.
    if (!pod.claim_templates.has(volume["name"].text())) check_volume(volume, pod);
  }
  check_unique(volumes, "name", pod.has("ImageVolume") ? volume_name_of : name_unless_image);
  if (pod.is_pod && !pod.metadata["name"].is_empty()) check_claim_names(volumes, pod);
}

}  // namespace kfast::rules::pod
