#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kfast {

/// Documents that never change under their key. It is disposable: a damaged, read-only or full cache
/// behaves like an empty one, and any number of runs may share it.
class DiskCache {
 public:
  /// An empty folder means the user's default one. The least recently used entries go past `capacity`.
  explicit DiskCache(const std::string& folder, std::uintmax_t capacity = 128 << 20);

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view content) const;

 private:
  [[nodiscard]] std::string path_for(std::string_view key) const;
  void evict() const;

  std::string folder_;
  std::uintmax_t capacity_;
};

}  // namespace kfast
