#include "cluster/disk_cache.h"

#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <vector>

#include "base/encoding.h"
#include "base/files.h"

namespace kfast {
namespace {

namespace fs = std::filesystem;

// Follows the content, so that checking it moves nothing. It also ties an entry to its key.
std::string seal_of(std::string_view key, std::string_view content) {
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
  return fmt::format("\n{:08x} {}\n", checksum, encode_hex(sha256(key)));
}

std::string default_cache_folder() {
  if (const std::string base = environment("XDG_CACHE_HOME"); !base.empty()) return base + "/kfast";
  const std::string home = environment("HOME");
  return home.empty() ? "" : home + "/.cache/kfast";
}

}  // namespace

// A folder of our own inside, since the one given may be kubectl's, and eviction deletes files.
DiskCache::DiskCache(const std::string& folder, std::uintmax_t capacity)
    : folder_(folder.empty() ? default_cache_folder() : folder), capacity_(capacity) {
  if (!folder_.empty()) folder_ += "/kfast-schemas-v1";
}

std::string DiskCache::path_for(std::string_view key) const {
  return folder_ + "/" + encode_hex(sha256(key));
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  const std::string path = path_for(key);
  std::error_code ignored;
  if (folder_.empty() || !fs::is_regular_file(path, ignored)) return std::nullopt;
  Result<std::string> entry = read_file(path);
  const std::size_t seal_size = seal_of(key, "").size();
  if (!entry || entry->size() < seal_size) return std::nullopt;
  const std::string_view content(entry->data(), entry->size() - seal_size);
  if (!entry->ends_with(seal_of(key, content))) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  entry->resize(content.size());
  return std::move(*entry);
}

void DiskCache::store(std::string_view key, std::string_view content) const {
  if (folder_.empty() || content.size() > capacity_) return;
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  if (replace_file(path_for(key), std::string(content) + seal_of(key, content))) evict();
}

void DiskCache::evict() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    const std::uintmax_t size = entry->file_size(gone);
    if (!gone) entries.emplace_back(entry->last_write_time(gone), size, entry->path());
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, size, path] : entries) {
    total += size;
    if (total > capacity_) fs::remove(path, error);
  }
}

}  // namespace kfast
