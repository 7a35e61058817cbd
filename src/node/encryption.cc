#include "node/encryption.h"

#include "base/text.h"

namespace kfast::node {
namespace {

std::string block_property(const Root& root, std::string_view block, std::string_view name) {
  return std::string(
      trim(root.read(fmt::format("/sys/block/{}/dm/{}", block, name)).value_or(HostFile()).text));
}

bool is_device_name(std::string_view area) {
  return !area.starts_with('/') || (area.starts_with("/dev/") && !area.starts_with("/dev/shm/"));
}

bool is_plain_disk(std::string_view block) {
  for (const std::string_view prefix : {"sd", "vd", "xvd", "hd", "nvme", "mmcblk"}) {
    if (block.starts_with(prefix)) return !contains(block, "/");
  }
  return false;
}

// cryptsetup also sets up devices that only detect changes, and gives them its prefix too.
bool only_checks_integrity(std::string_view uuid) {
  return uuid.starts_with("CRYPT-INTEGRITY-") || uuid.starts_with("CRYPT-VERITY-") ||
         uuid.starts_with("CRYPT-SUBDEV-");
}

}  // namespace

Storage::Storage(const Root& root) : root_(root) {
  const HostFile crypttab = root.read("/etc/crypttab").value_or(HostFile());
  for (const HostFile::Line& line : crypttab.lines()) crypttab_names_.emplace(words_of(line.text)[0]);
  for (const std::string_view path : {"/etc/fstab", "/proc/mounts"}) {
    const HostFile table = root.read(path).value_or(HostFile());
    for (const HostFile::Line& line : table.lines()) {
      const std::vector<std::string_view> words = words_of(line.text);
      if (words.size() < 3 || !words[1].starts_with('/')) continue;
      devices_by_mount_point_[std::string(words[1].substr(0, words[1].find_last_not_of('/') + 1))] = words[0];
    }
  }
}

Protection Storage::protection_of(std::string_view area) const {
  if (is_device_name(area)) return protection_of_device(area);
  for (std::string folder = root_.resolve(area).value_or(""); !folder.empty();) {
    folder.erase(folder.rfind('/'));
    const auto mount = devices_by_mount_point_.find(folder);
    if (mount != devices_by_mount_point_.end()) return protection_of_device(mount->second);
  }
  return Protection::unknown;
}

Protection Storage::protection_of_device(std::string_view device) const {
  std::string path(device);
  if (const auto [tag, value] = cut(device, '='); !value.empty()) {
    if (tag.starts_with("PART")) return Protection::plain;
    path = fmt::format("/dev/disk/by-{}/{}", to_lower(tag), value);
    replace_all(path, "\"", "");
  }
  if (!path.starts_with("/dev/")) return Protection::unknown;
  constexpr std::string_view kMapper = "/dev/mapper/";
  if (path.starts_with(kMapper) && crypttab_names_.contains(path.substr(kMapper.size())))
    return Protection::encrypted;
  path = root_.resolve(path).value_or(path);
  return protection_of_block(path.substr(path.starts_with("/dev/") ? 5 : 0), 0);
}

Protection Storage::protection_of_block(const std::string& block, int depth) const {
  constexpr int kDeepestStack = 4;
  if (block.starts_with("zram")) return Protection::encrypted;
  if (is_plain_disk(block)) return Protection::plain;
  const std::string uuid = block_property(root_, block, "uuid");
  if (!only_checks_integrity(uuid) &&
      (uuid.starts_with("CRYPT-") || crypttab_names_.contains(block_property(root_, block, "name")))) {
    return Protection::encrypted;
  }
  const std::vector<std::string> below = root_.list(fmt::format("/sys/block/{}/slaves", block));
  if (below.empty() || depth == kDeepestStack) return guess();
  Protection worst = Protection::encrypted;
  for (const std::string& lower : below) worst = std::min(worst, protection_of_block(lower, depth + 1));
  return worst;
}

// A device whose layers do not show may lie on any volume in crypttab.
Protection Storage::guess() const {
  return crypttab_names_.empty() ? Protection::plain : Protection::unknown;
}

}  // namespace kfast::node
