#include <array>

#include "base/pieces.h"
#include "base/text.h"
#include "validate/volume/common.h"

namespace kfast::rules::volume {
namespace {

constexpr std::int64_t kLastDiskNumber = 255;

// iqn.YYYY-MM.authority:name, which the server looks for anywhere in the text.
bool is_iqn(std::string_view text) {
  constexpr std::string_view kStart = "iqn.0000-00.";
  const auto fits = [](char wanted, char c) { return wanted == '0' ? is_digit(c) : wanted == c; };
  for (; text.size() > kStart.size(); text.remove_prefix(1)) {
    if (!std::ranges::equal(kStart, text.substr(0, kStart.size()), fits)) continue;
    const auto [authority, name] = cut(text.substr(kStart.size()), ':');
    const auto is_host_character = [](char c) { return is_alphanumeric(c) || c == '-' || c == '.'; };
    if (!authority.empty() && std::ranges::all_of(authority, is_host_character) && !name.empty() &&
        name.find_first_of(",;*&$| \t\n\f\r") == std::string_view::npos) {
      return true;
    }
  }
  return false;
}

bool is_iscsi_name(std::string_view text) {
  constexpr std::size_t kLongestSearched = 4096;
  if (text.starts_with("iqn")) return text.size() > kLongestSearched || is_iqn(text);
  const std::size_t digits = text.starts_with("eui") ? 16 : text.starts_with("naa") ? 32 : 0;
  // Any one character, of up to four bytes, may stand for the dot.
  return digits != 0 && text.size() >= digits + 4 &&
         text.size() <= digits + (static_cast<unsigned char>(text[3]) > 0x7f ? 7 : 4) &&
         std::ranges::all_of(text.substr(text.size() - digits), is_alphanumeric);
}

bool is_host_and_port_list(std::string_view text) {
  for (const std::string_view pair : Pieces(text, ',')) {
    if (pair.starts_with('[') ? !contains(pair, "]:") : std::ranges::count(pair, ':') != 1) return false;
  }
  return true;
}

void check_host_path(const Field& source, const SourcePlace& /*place*/) {
  check_text(source["path"], kNoParentStep);
  check_one_of(source["type"], {"DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket",
                                "CharDevice", "BlockDevice"});
}

void check_local(const Field& source, const SourcePlace& /*place*/) {
  check_text(source["path"], kNoParentStep);
}

void check_nfs(const Field& source, const SourcePlace& /*place*/) {
  check_text(source["path"],
             {[](std::string_view path) { return path.starts_with('/'); }, "an absolute path"});
}

void check_csi(const Field& source, const SourcePlace& place) {
  check_text(source["driver"], kDriverName);
  if (!place.is_persistent) {
    if (source["nodePublishSecretRef"].is_set())
      require_text(source["nodePublishSecretRef"]["name"], kDnsSubdomain);
    return;
  }
  require(source["volumeHandle"]);
  for (const std::string_view key : {"controllerPublishSecretRef", "controllerExpandSecretRef",
                                     "nodePublishSecretRef", "nodeExpandSecretRef"}) {
    if (!source[key].is_set()) continue;
    require_text(source[key]["name"], kDnsSubdomain);
    require_text(source[key]["namespace"], kDnsLabel);
  }
}

void check_partition(const Field& source, const SourcePlace& /*place*/) {
  check_range(source["partition"], 0, kLastDiskNumber);
}

void check_secret_reference(const Field& source, const SourcePlace& place) {
  const Field secret = source["secretRef"];
  if (secret.is_set() && require(secret["name"]) && place.is_persistent) require(secret["namespace"]);
}

void check_azure_disk(const Field& source, const SourcePlace& /*place*/) {
  check_one_of_if_set(source["cachingMode"], {"None", "ReadOnly", "ReadWrite"});
  check_one_of_if_set(source["kind"], {"Shared", "Dedicated", "Managed"});
  const std::string_view start = source["kind"].text() == "Managed" ? "/subscriptions/" : "https://";
  const Field uri = source["diskURI"];
  if (!uri.is_empty() && !uri.text().starts_with(start))
    uri.reject("must start with {} for this kind of disk", start);
}

void check_azure_file(const Field& source, const SourcePlace& /*place*/) {
  if (source["secretNamespace"].is_set()) require(source["secretNamespace"]);
}

void check_fibre_channel(const Field& source, const SourcePlace& /*place*/) {
  if (source["targetWWNs"].is_empty() == source["wwids"].is_empty())
    source.reject(Rule::required_field, "needs either targetWWNs or wwids");
  if (!source["targetWWNs"].is_empty() && require(source["lun"]))
    check_range(source["lun"], 0, kLastDiskNumber);
}

void check_flex(const Field& source, const SourcePlace& /*place*/) {
  for (const auto [key, option] : source["options"].entries()) {
    const std::string domain = "." + to_lower(cut(key, '/').first);
    if (domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io"))
      option.reject("is in a reserved domain");
  }
}

void check_flocker(const Field& source, const SourcePlace& /*place*/) {
  const Field name = source["datasetName"];
  if (name.is_empty() == source["datasetUUID"].is_empty())
    source.reject(Rule::required_field, "needs either datasetName or datasetUUID");
  if (contains(name.text(), "/")) name.reject("may not contain '/'");
}

void check_git(const Field& source, const SourcePlace& /*place*/) {
  check_text(source["directory"], kDescendingPath);
}

void check_gluster(const Field& source, const SourcePlace& /*place*/) {
  check_text_if_set(source["endpointsNamespace"], kDnsLabel);
}

void check_iscsi(const Field& source, const SourcePlace& place) {
  constexpr TextRule kName{is_iscsi_name, "an iSCSI name in the iqn, eui or naa format"};
  constexpr std::size_t kLongestInterface = 64;
  const Field secret = source["secretRef"];
  check_text(source["iqn"], kName);
  check_range(source["lun"], 0, kLastDiskNumber);
  if (source["chapAuthDiscovery"].is_true() || source["chapAuthSession"].is_true()) require(secret);
  if (place.is_persistent && secret.is_set()) require(secret["name"]);
  if (!source["initiatorName"].is_set()) return;
  check_text_if_set(source["initiatorName"], kName);
  if (place.volume_name.size() + 1 + source["targetPortal"].text().size() > kLongestInterface) {
    source["targetPortal"].reject("and the volume's name may have at most {} characters with initiatorName",
                                  kLongestInterface - 1);
  }
}

void check_quobyte(const Field& source, const SourcePlace& /*place*/) {
  check_text(source["registry"], {is_host_and_port_list, "host:port pairs, separated by commas"});
  check_most_bytes(source["tenant"], 64);
}

void check_storage_os(const Field& source, const SourcePlace& place) {
  check_text(source["volumeName"], kDnsLabel);
  check_text(source["volumeNamespace"], kDnsLabel);
  check_secret_reference(source, place);
}

struct SourceRules {
  std::string_view key;
  std::array<std::string_view, 3> required;
  void (*check)(const Field&, const SourcePlace&) = nullptr;
};

constexpr SourceRules kSources[] = {
    {"hostPath", {"path"}, check_host_path},
    {"csi", {"driver"}, check_csi},
    {"nfs", {"server", "path"}, check_nfs},
    {"local", {"path"}, check_local},
    {"awsElasticBlockStore", {"volumeID"}, check_partition},
    {"azureDisk", {"diskName", "diskURI"}, check_azure_disk},
    {"azureFile", {"secretName", "shareName"}, check_azure_file},
    {"cephfs", {"monitors"}},
    {"cinder", {"volumeID"}, check_secret_reference},
    {"fc", {}, check_fibre_channel},
    {"flexVolume", {"driver"}, check_flex},
    {"flocker", {}, check_flocker},
    {"gcePersistentDisk", {"pdName"}, check_partition},
    {"gitRepo", {"repository"}, check_git},
    {"glusterfs", {"endpoints", "path"}, check_gluster},
    {"iscsi", {"targetPortal", "iqn"}, check_iscsi},
    {"photonPersistentDisk", {"pdID"}},
    {"portworxVolume", {"volumeID"}},
    {"quobyte", {"registry", "volume"}, check_quobyte},
    {"rbd", {"monitors", "image"}},
    {"scaleIO", {"gateway", "system", "volumeName"}},
    {"storageos", {"volumeName"}, check_storage_os},
    {"vsphereVolume", {"volumePath"}},
};

}  // namespace

bool is_storage_source(std::string_view key) {
  return std::ranges::find(kSources, key, &SourceRules::key) != std::end(kSources);
}

void check_storage_source(std::string_view key, const Field& source, const SourcePlace& place) {
  const SourceRules* rules = std::ranges::find(kSources, key, &SourceRules::key);
  if (rules == std::end(kSources)) return;
  for (const std::string_view required : rules->required) {
    if (!required.empty()) require(source[required]);
  }
  if (rules->check != nullptr) rules->check(source, place);
}

}  // namespace kfast::rules::volume
