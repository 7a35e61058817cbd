#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "validate/features.h"
#include "validate/warnings/common.h"
#include "validate/warnings/pod.h"

namespace kfast::rules::warnings {
namespace {

using FileName = std::array<std::string_view, 3>;

struct VolumeFile {
  Field field;
  std::string_view path;
  /// What fills it: a sort of source, and that one's name.
  std::pair<std::string_view, std::string_view> source;

  [[nodiscard]] FileName name() const { return {path, source.first, source.second}; }
};

std::string_view without_final_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

bool is_at_or_below(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool overlap(std::string_view one, std::string_view other) {
  return is_at_or_below(one, other) || is_at_or_below(other, one);
}

// The server drops a source whose gate is off.
bool is_kept_source(std::string_view sort, const Subject& owner) {
  const auto may_be_on = [&](Gate gate) { return has(owner, gate) || owner.release->in_doubt[gate.index()]; };
  if (sort == "clusterTrustBundle") return may_be_on("ClusterTrustBundleProjection");
  return sort != "podCertificate" || may_be_on("PodCertificateRequest");
}

template <class Visit>
void for_each_file(const Field& volume_source, const Subject& owner, const Visit& visit) {
  const auto visit_path = [&](const Field& field, std::string_view sort, std::string_view name) {
    const std::string_view path = without_final_slashes(field.text());
    if (!path.empty()) visit(VolumeFile{field, path, {sort, name}});
  };
  for (const Field item : volume_source["items"].items()) visit_path(item["path"], "", "");
  for (const Field projection : volume_source["sources"].items()) {
    for (const auto [sort, source] : projection.entries()) {
      if (!is_kept_source(sort, owner)) continue;
      const std::string_view name = source["name"].text_or(source["signerName"].text());
      for (const Field item : source["items"].items()) visit_path(item["path"], sort, name);
      for (const std::string_view key : {"path", "keyPath", "certificateChainPath", "credentialBundlePath"})
        visit_path(source[key], key, name);
    }
  }
}

// The quick answer for a volume with few files.
bool is_free_of_overlaps(const Field& source, const Subject& owner) {
  std::array<std::string_view, 32> paths;
  std::size_t count = 0;
  bool is_free = true;
  for_each_file(source, owner, [&](const VolumeFile& file) {
    const auto overlaps_file = [&](std::string_view path) { return overlap(path, file.path); };
    is_free =
        is_free && count < paths.size() && std::ranges::none_of(std::span(paths).first(count), overlaps_file);
    if (is_free) paths[count++] = file.path;
  });
  return is_free;
}

// Puts `/` before every other character, so that what is in a folder follows it without a gap.
bool is_earlier_path(std::string_view one, std::string_view other) {
  const auto rank = [](char c) { return c == '/' ? -1 : static_cast<unsigned char>(c); };
  return std::ranges::lexicographical_compare(one, other, {}, rank, rank);
}

// Of files that are alike, the first and the last make every pair that those between them would.
std::vector<const VolumeFile*> in_order_of_paths(const std::vector<VolumeFile>& files) {
  std::map<FileName, std::pair<const VolumeFile*, const VolumeFile*>> ends;
  for (const VolumeFile& file : files)
    ends.try_emplace(file.name(), &file, &file).first->second.second = &file;
  std::vector<const VolumeFile*> sorted;
  for (const auto& [name, alike] : ends) {
    sorted.push_back(alike.first);
    if (alike.second != alike.first) sorted.push_back(alike.second);
  }
  std::ranges::stable_sort(sorted, is_earlier_path, &VolumeFile::path);
  return sorted;
}

void warn_of_overlaps(const Field& source, const Subject& owner) {
  std::vector<VolumeFile> files;
  for_each_file(source, owner, [&](const VolumeFile& file) { files.push_back(file); });
  const std::vector<const VolumeFile*> sorted = in_order_of_paths(files);
  // The server says the same thing only once.
  std::set<std::pair<FileName, FileName>> said;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const std::size_t end = std::min(sorted.size(), i + 1 + kMostCompared);
    for (std::size_t j = i + 1; j < end && is_at_or_below(sorted[j]->path, sorted[i]->path); ++j) {
      const VolumeFile& earlier = *std::min(sorted[i], sorted[j]);
      const VolumeFile& later = *std::max(sorted[i], sorted[j]);
      if (!said.emplace(earlier.name(), later.name()).second) continue;
      warn(later.field, Rule::overlapping_paths,
           fmt::format("{} overlaps the earlier path {}, so the volume cannot hold both",
                       in_quotes(later.path), in_quotes(earlier.path)));
    }
  }
}

void check_files(const Field& source, const Subject& owner) {
  if (source["items"].size() < 2 && !source["sources"].is_set()) return;
  if (!is_free_of_overlaps(source, owner)) warn_of_overlaps(source, owner);
}

// Once for a volume.
void check_empty_projections(const Field& projections, const Subject& owner) {
  const auto is_source = [&](const Member& one) {
    return one.value.is_set() && is_kept_source(one.name(), owner);
  };
  for (const Field projection : projections.items()) {
    if (std::ranges::none_of(projection.value().members(), is_source))
      return warn(projection, Rule::ignored_field, "has no source that the server keeps, so it adds no file");
  }
}

}  // namespace

void check_pod_volumes(const Field& volumes, const PodParts& pod) {
  const bool checks_files = sends(pod.owner, Since::overlapping_paths);
  for (const Field volume : volumes.items()) {
    for (const auto [key, source] : volume.entries()) {
      if (!source.value().is_map()) continue;
      if (key == "configMap" || key == "secret" || key == "downwardAPI" || key == "projected") {
        if (!checks_files) continue;
        check_files(source, pod.owner);
        check_empty_projections(source["sources"], pod.owner);
      } else if (key == "ephemeral") {
        check_claim_spec(source["volumeClaimTemplate"]["spec"]);
      } else {
        check_volume_plugin(source, key, true);
      }
    }
  }
}

}  // namespace kfast::rules::warnings
