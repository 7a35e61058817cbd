#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kfast::repo {

/// The ignore files that hold for one folder, from the outermost to its own.
class GitIgnore {
 public:
  /// Adds the patterns of a file in `folder`. They outrank all earlier ones.
  void push(std::string_view folder, std::string_view text);
  void pop() { files_.pop_back(); }

  /// For a path below all the folders that were pushed, and in no ignored one.
  [[nodiscard]] bool ignores(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> segments;
    bool is_negated = false;
    bool is_for_folders = false;
    bool is_anchored = false;  // Else it is one segment, for a name at any depth.
  };
  struct PatternFile {
    std::size_t depth = 0;
    std::vector<Pattern> patterns;
  };

  static Pattern read_pattern(std::string_view line);

  std::vector<PatternFile> files_;
};

}  // namespace kfast::repo
