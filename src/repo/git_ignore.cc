#include "repo/git_ignore.h"

#include <fnmatch.h>

#include <optional>
#include <span>

#include "base/text.h"
#include "base/utf8.h"

namespace kfast::repo {
namespace {

std::vector<std::string> segments_of(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path, '/')) {
    if (!segment.empty()) segments.emplace_back(segment);
  }
  return segments;
}

// Only the last `**` is ever tried again, so many of them cost no more than one.
bool segments_match(std::span<const std::string> pattern, std::span<const std::string> path) {
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  std::size_t step = 0;
  for (std::size_t at = 0; at < path.size();) {
    if (step < pattern.size() && pattern[step] == "**") {
      retry = {++step, at};
    } else if (step < pattern.size() && fnmatch(pattern[step].c_str(), path[at].c_str(), 0) == 0) {
      ++step;
      ++at;
    } else if (retry) {
      step = retry->first;
      at = ++retry->second;
    } else {
      return false;
    }
  }
  // A final `**` stands for what is inside a folder, and not for the folder.
  return step == pattern.size();
}

}  // namespace

GitIgnore::Pattern GitIgnore::read_pattern(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return {};
  Pattern pattern{.is_negated = line.starts_with('!'), .is_for_folders = line.ends_with('/')};
  if (pattern.is_negated) line.remove_prefix(1);
  if (pattern.is_for_folders) line.remove_suffix(1);
  pattern.is_anchored = contains(line, "/");
  pattern.segments = segments_of(line);
  return pattern;
}

void GitIgnore::push(std::string_view folder, std::string_view text) {
  PatternFile& file = files_.emplace_back(PatternFile{segments_of(folder).size()});
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (const std::string_view line : split(text, '\n')) {
    Pattern pattern = read_pattern(line);
    if (!pattern.segments.empty()) file.patterns.push_back(std::move(pattern));
  }
}

bool GitIgnore::ignores(std::string_view path, bool is_folder) const {
  const std::vector<std::string> segments = segments_of(path);
  for (std::size_t left = files_.size(); left > 0; --left) {
    const auto& file = files_[left - 1];
    const auto below = std::span(segments).subspan(file.depth);
    const auto last = std::find_if(file.patterns.rbegin(), file.patterns.rend(), [&](const auto& pattern) {
      return (is_folder || !pattern.is_for_folders) &&
             segments_match(pattern.segments, pattern.is_anchored ? below : below.last(1));
    });
    if (last != file.patterns.rend()) return !last->is_negated;
  }
  return false;
}

}  // namespace kfast::repo
