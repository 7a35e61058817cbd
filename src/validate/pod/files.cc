// The volumes whose files the kubelet writes: configMap, secret, downwardAPI and projected.
#include <limits>

#include "base/text.h"
#include "manifest/metadata.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/pod/parts.h"
#include "validate/volume/common.h"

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

void check_file_owner(const Field& user, const Pod& pod) {
  if (pod.keeps(user, "AtomicWriteVolumeUserFields"))
    check_range(user, 0, std::numeric_limits<std::int32_t>::max());
}

void check_file_defaults(const Field& source, const Pod& pod) {
  check_file_mode(source["defaultMode"]);
  check_file_owner(source["defaultUser"], pod);
}

void check_file(const Field& file, const Pod& pod) {
  require_text(file["path"], kFilePath);
  check_file_mode(file["mode"]);
  check_file_owner(file["user"], pod);
}

// What stands before the last colon names the signer, and is not judged.
bool is_bundle_name(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return is_dns_subdomain(text);
  return colon != 0 && !contains(text, "/") && is_dns_subdomain(text.substr(colon + 1));
}

void check_trust_bundle(const Field& bundle, const Pod& pod) {
  check_file(bundle, pod);
  if (!check_one_member(bundle, {"name", "signerName"})) return;
  check_text_if_set(bundle["name"], {is_bundle_name, "the name of a ClusterTrustBundle"});
  check_text_if_set(bundle["signerName"], kSignerName);
  if (bundle["name"].is_set()) forbid(bundle["labelSelector"], "together with name");
  check_label_selector(bundle["labelSelector"]);
}

bool is_prefixed_key(std::string_view key) {
  return contains(key, "/") && holds_in_lower_case(is_qualified_name, key);
}

void check_user_annotations(const Field& annotations) {
  std::size_t bytes = 0;
  for (const auto [key, value] : annotations.entries()) {
    check_text(value, key, {is_prefixed_key, "a name with a domain, such as example.com/role"});
    bytes += key.size() + value.text().size();
  }
  if (bytes > kMostAnnotationBytes) annotations.reject("may take at most {} bytes", kMostAnnotationBytes);
}

constexpr std::string_view kCertificatePaths[] = {"credentialBundlePath", "keyPath", "certificateChainPath"};

void check_certificate(const Field& certificate, const Pod& pod) {
  constexpr std::int64_t kHour = 3600;
  constexpr std::int64_t kDay = 24 * kHour;
  const Field key_type = certificate["keyType"];
  require_text(certificate["signerName"], kSignerName);
  if (require(key_type))
    check_one_of(key_type, {"RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"});
  const std::string_view domain = cut(certificate["signerName"].text(), '/').first;
  const bool is_short_lived = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
  check_range(certificate["maxExpirationSeconds"], kHour, is_short_lived ? kDay : 91 * kDay);
  check_user_annotations(certificate["userAnnotations"]);
  check_file_owner(certificate["user"], pod);
  bool has_path = false;
  for (const std::string_view key : kCertificatePaths) {
    check_text(certificate[key], kFilePath);
    has_path = has_path || !certificate[key].is_empty();
  }
  if (!has_path) certificate.reject(Rule::required_field, "needs one of {}", join(kCertificatePaths, ", "));
}

void check_projection(std::string_view key, const Field& source, const Pod& pod) {
  if (key == "serviceAccountToken") {
    check_file(source, pod);
    check_range(source["expirationSeconds"], 600, std::int64_t{1} << 32);
  } else if (key == "downwardAPI") {
    check_downward_files(source, pod);
  } else if (key == "clusterTrustBundle") {
    check_trust_bundle(source, pod);
  } else if (key == "podCertificate") {
    check_certificate(source, pod);
  } else {
    require(source["name"]);
    check_key_files(source, pod);
  }
}

bool is_kept_projection(std::string_view key, const Field& source, const Pod& pod) {
  if (key == "clusterTrustBundle") return pod.keeps(source, "ClusterTrustBundleProjection");
  if (key == "podCertificate") return pod.keeps(source, "PodCertificateRequest");
  return source.is_set() && is_one_of(key, {"secret", "configMap", "downwardAPI", "serviceAccountToken"});
}

// The server lets a token's path collide.
void check_new_paths(std::string_view key, const Field& source, SeenIdentities& paths) {
  const auto check = [&](const Field& path) {
    if (!path.is_empty() && !paths.is_new({{path.text()}}))
      path.reject(Rule::duplicate_item, "is already a file of this volume");
  };
  for (const Field file : source["items"].items()) check(file["path"]);
  if (key == "clusterTrustBundle") check(source["path"]);
  if (key != "podCertificate") return;
  for (const std::string_view path : kCertificatePaths) check(source[path]);
}

}  // namespace

void check_key_files(const Field& source, const Pod& pod) {
  check_file_defaults(source, pod);
  for (const Field file : source["items"].items()) {
    require(file["key"]);
    check_file(file, pod);
  }
}

void check_downward_files(const Field& source, const Pod& pod) {
  check_file_defaults(source, pod);
  for (const Field file : source["items"].items()) {
    check_file(file, pod);
    check_one_member(file, {"fieldRef", "resourceFieldRef"});
    if (file["fieldRef"].is_set()) check_field_reference(file["fieldRef"], true);
    if (file["resourceFieldRef"].is_set()) check_resource_reference(file["resourceFieldRef"], true);
  }
}

void check_projected_files(const Field& source, const Pod& pod) {
  check_file_defaults(source, pod);
  SeenIdentities paths;
  for (const Field projection : source["sources"].items()) {
    std::string_view chosen;
    for (const auto [key, part] : projection.entries()) {
      if (!is_kept_projection(key, part, pod)) continue;
      if (!chosen.empty()) part.reject(Rule::forbidden_field, "is not allowed together with {}", chosen);
      chosen = key;
      check_projection(key, part, pod);
      check_new_paths(key, part, paths);
    }
  }
}

}  // namespace kfast::rules::pod
