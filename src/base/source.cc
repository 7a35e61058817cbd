#include "base/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/source_files.h"
#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

constexpr std::size_t kMilestoneDistance = 2048;
constexpr std::size_t kLongestTemplatePath = 300;

// All input passes through here on one thread. Blocks of a fixed size with a narrow counter are
// what compilers turn into vector instructions at -O2.
std::int64_t count_newlines(std::string_view text) {
  constexpr std::size_t kBlock = 240;
  std::int64_t total = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < kBlock; ++i) count = static_cast<std::uint8_t>(count + (text[i] == '\n'));
    total += count;
  }
  return total + std::ranges::count(text, '\n');
}

}  // namespace

Location Source::locate(std::uint32_t offset) const {
  if (files_) {
    const SourceFiles::Part* part = files_->find(offset);
    return part == nullptr ? start_ : part->source.locate(offset - part->start);
  }
  if (offset > text_.size()) return {start_.file};
  const std::string_view text = text_;
  std::call_once(indexed_, [&] {
    Location location{{}, start_.line, start_.column};
    for (std::size_t at = 0; at <= text.size(); at += kMilestoneDistance) {
      milestones_.push_back(location);
      move_past(location, text.substr(at, kMilestoneDistance));
    }
  });
  Location location = milestones_[offset / kMilestoneDistance];
  move_past(location, text.substr(offset - offset % kMilestoneDistance, offset % kMilestoneDistance));
  location.file = start_.file;
  return location;
}

std::string_view Source::line_at(std::uint32_t offset) const {
  constexpr std::size_t kLongestLine = 200;
  if (files_) return files_->line_at(offset);
  if (offset > text_.size()) return {};
  const std::size_t from = offset - std::min<std::size_t>(offset, kLongestLine + 1);
  const std::string_view around = std::string_view(text_).substr(from, 2 * kLongestLine + 2);
  const std::string_view rest = around.substr(around.substr(0, offset - from).rfind('\n') + 1);
  const std::string_view line = rest.substr(0, rest.find('\n'));
  return line.size() <= kLongestLine ? line : std::string_view();
}

bool Source::mentions_secret() const {
  std::call_once(searched_, [this] { mentions_secret_ = text_.find("Secret") != std::string::npos; });
  return mentions_secret_;
}

void Source::name_origin(Finding& finding, std::uint32_t offset) const {
  finding.helm_template = helm_template_at(offset);
  if (!files_) return;
  finding.overlay = folder_name(std::string_view(file()).substr(0, file().rfind('/') + 1));
  finding.overlay_count = 1;
}

std::string_view Source::helm_template_at(std::uint32_t offset) const {
  constexpr std::string_view kComment = "# Source: ";
  if (files_) {
    const SourceFiles::Part* part = files_->find(offset);
    return part == nullptr ? std::string_view() : part->source.helm_template_at(offset - part->start);
  }
  std::call_once(divided_, [&] {
    if (!contains(text_, kComment)) return;
    documents_.push_back({0, {}});
    bool is_in_heading = true;
    for (const std::string_view line : split(text_, '\n')) {
      if (line.starts_with("---"))
        documents_.push_back({static_cast<std::size_t>(line.data() - text_.data()), {}});
      is_in_heading =
          line.starts_with("---") || (is_in_heading && (trim(line).empty() || line.starts_with('#')));
      if (is_in_heading && line.starts_with(kComment) && documents_.back().helm_template.empty())
        documents_.back().helm_template = trim(line.substr(kComment.size()));
    }
  });
  if (documents_.empty() || offset > text_.size()) return {};
  const std::string_view path =
      std::prev(std::ranges::upper_bound(documents_, offset, {}, &Document::start))->helm_template;
  // People write such comments too, to say where they got a file.
  const bool is_in_chart = contains(path, "/templates/") || contains(path, "crds/");
  return is_in_chart && !contains(path, "://") && path.size() <= kLongestTemplatePath ? path
                                                                                      : std::string_view();
}

std::string folder_name(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return std::string(path.empty() ? "." : path);
}

void move_past(Location& location, std::string_view text) {
  const std::size_t last_newline = text.rfind('\n');
  if (last_newline != std::string_view::npos) {
    location.line += count_newlines(text);
    location.column = 1;
  }
  location.column += static_cast<std::int64_t>(count_characters(text.substr(last_newline + 1)));
}

std::string to_string(const Location& location) {
  if (location.line == 0) return location.file;
  if (location.column == 0) return fmt::format("{}:{}", location.file, location.line);
  return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

}  // namespace kfast
