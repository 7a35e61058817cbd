#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/pod/parts.h"
#include "validate/volume/common.h"
#include "validate/volume/kinds.h"

namespace kfast::rules::pod {
namespace {

constexpr TextRule kFilePath{
    [](std::string_view path) { return volume::kDescendingPath.holds(path) && !path.starts_with(".."); },
    "a relative path that neither starts with '..' nor has it as a step"};

void check_file_mode(const Field& mode) {
  if (mode.integer() >= 0 && mode.integer() <= 0777) return;
  mode.report(Severity::error, Rule::invalid_value,
              fmt::format("{} is not a file mode from 0 to 0777 (511)", mode.integer()),
              "write an octal mode with a leading zero");
}

void check_key_files(const Field& source) {
  for (const Field file : source["items"].items()) {
    require(file["key"]);
    require_text(file["path"], kFilePath);
    check_file_mode(file["mode"]);
  }
}

void check_downward_files(const Field& source) {
  for (const Field file : source["items"].items()) {
    require_text(file["path"], kFilePath);
    check_file_mode(file["mode"]);
    check_one_member(file, {"fieldRef", "resourceFieldRef"});
    if (file["fieldRef"].is_set()) check_field_reference(file["fieldRef"], true);
    if (file["resourceFieldRef"].is_set()) check_resource_reference(file["resourceFieldRef"], true);
  }
}

void check_token(const Field& token) {
  require_text(token["path"], kFilePath);
  check_range(token["expirationSeconds"], 600, std::int64_t{1} << 32);
}

// Trust bundles and pod certificates are behind feature gates, and dropped.
void check_projections(const Field& projections) {
  SeenIdentities paths;
  for (const Field projection : projections.items()) {
    std::string_view chosen;
    for (const auto [key, source] : projection.entries()) {
      if (!source.is_set() || !is_one_of(key, {"secret", "configMap", "downwardAPI", "serviceAccountToken"}))
        continue;
      if (!chosen.empty()) source.reject(Rule::forbidden_field, "is not allowed together with {}", chosen);
      chosen = key;
      if (key == "serviceAccountToken") {
        check_token(source);
      } else if (key == "downwardAPI") {
        check_downward_files(source);
      } else {
        require(source["name"]);
        check_key_files(source);
      }
      for (const Field file : source["items"].items()) {
        if (!paths.is_new({{file["path"].text()}}))
          file["path"].reject(Rule::duplicate_item, "is already a file of this volume");
      }
    }
  }
}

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

void check_source(std::string_view key, const Field& source, std::string_view volume_name, const Pod& pod) {
  if (key == "configMap" || key == "secret") {
    require(source[key == "secret" ? "secretName" : "name"]);
    check_key_files(source);
  } else if (key == "emptyDir") {
    const Field limit = source["sizeLimit"];
    if (limit.is_set() && quantity_of(limit.value()) < Quantity()) limit.reject("may not be negative");
  } else if (key == "persistentVolumeClaim") {
    require(source["claimName"]);
  } else if (key == "projected") {
    check_projections(source["sources"]);
  } else if (key == "downwardAPI") {
    check_downward_files(source);
  } else if (key == "ephemeral") {
    check_claim_template(source["volumeClaimTemplate"], pod);
  } else {
    volume::check_storage_source(key, source, {.volume_name = volume_name});
  }
  check_file_mode(source["defaultMode"]);
}

std::optional<Identity> volume_name_of(Value volume) {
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
    if (volume["image"].is_set()) warn_of_gate(volume["image"], "ImageVolume");
    // A StatefulSet's claim takes the place of a volume with its name.
    if (!volume["image"].is_set() && !pod.claim_templates.has(volume["name"].text()))
      check_volume(volume, pod);
  }
  check_unique(volumes, "name", volume_name_of);
  if (pod.is_pod && !pod.metadata["name"].is_empty()) check_claim_names(volumes, pod);
}

}  // namespace kfast::rules::pod
