#pragma once

#include <map>
#include <set>
#include <string>

#include "node/root.h"

namespace kfast::node {

/// From worst to best.
enum class Protection : std::uint8_t { plain, unknown, encrypted };

/// Follows a swap area down to its disks, as far as the files show the way.
class Storage {
 public:
  explicit Storage(const Root& root);

  /// `area` is a device, a file, or a tag such as `UUID=...`. Swap in memory (zram) counts as encrypted.
  [[nodiscard]] Protection protection_of(std::string_view area) const;

 private:
  [[nodiscard]] Protection protection_of_device(std::string_view device) const;
  [[nodiscard]] Protection protection_of_block(const std::string& block, int depth) const;
  [[nodiscard]] Protection guess() const;

  const Root& root_;
  std::set<std::string, std::less<>> crypttab_names_;
  std::map<std::string, std::string> devices_by_mount_point_;
};

}  // namespace kfast::node
