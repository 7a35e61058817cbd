#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "kfast/finding.h"

namespace kfast {

/// The offset of something that stands in no file.
constexpr std::uint32_t kNoOffset = UINT32_MAX;

class SourceFiles;

/// A stretch of an input file. Values keep byte offsets into it; lines and columns are worked out
/// only for a message. Safe to share between threads.
class Source {
 public:
  /// `start` is where the text begins in its file.
  Source(Location start, std::string text) : start_(std::move(start)), text_(std::move(text)) {}
  /// Stands for many files, and has no text of its own. `name` is the place of an offset in none of them.
  Source(std::string name, std::shared_ptr<const SourceFiles> files)
      : start_{std::move(name)}, files_(std::move(files)) {}

  [[nodiscard]] const std::string& file() const { return start_.file; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Location locate(std::uint32_t offset) const;
  /// The line around `offset`, or empty if it is too long to show. Among many files, also if it may hold
  /// a Secret's value beside what is at `offset`.
  [[nodiscard]] std::string_view line_at(std::uint32_t offset) const;
  /// Whether the word Secret stands anywhere in the text, which calls for care in quoting its lines.
  [[nodiscard]] bool mentions_secret() const;
  /// Fills in the overlay and the Helm template that what stands at `offset` came through.
  void name_origin(Finding& finding, std::uint32_t offset) const;

 private:
  struct Document {
    std::size_t start;
    std::string_view helm_template;
  };

  [[nodiscard]] std::string_view helm_template_at(std::uint32_t offset) const;

  Location start_;
  std::string text_;
  std::shared_ptr<const SourceFiles> files_;
  // Lines and columns at regular distances, so that many messages about a large text stay cheap.
  mutable std::once_flag indexed_;
  mutable std::vector<Location> milestones_;
  mutable std::once_flag searched_;
  mutable bool mentions_secret_ = false;
  mutable std::once_flag divided_;
  mutable std::vector<Document> documents_;  // Empty if none names a template.
};

/// Moves a location past `text`.
void move_past(Location& location, std::string_view text);

/// A folder's path as findings give it: without `./` before it or `/` after it.
std::string folder_name(std::string_view path);

/// `file:line:column`, or as much of it as is known.
std::string to_string(const Location& location);

}  // namespace kfast
