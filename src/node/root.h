#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "node/findings.h"

namespace kfast::node {

/// A text file of the host.
struct HostFile {
  struct Line {
    std::string_view text;
    Place place;
  };

  std::string name;  ///< For messages: with the root before it, and links followed.
  std::string text;

  /// Trimmed, without the empty ones and those that start with `#` or `;`. They refer to `text`.
  [[nodiscard]] std::vector<Line> lines() const;
  [[nodiscard]] Place first_line() const { return Place::in_file(name, 1); }
};

/// The files of a node or of an unpacked image. Paths are absolute as the node sees them, and symbolic
/// links resolve as they would there: none leads out of the root.
class Root {
 public:
  /// What cannot be read later is reported to `findings`, which must outlive the root.
  static Result<Root> open(const std::string& folder, Findings& findings);

  /// The path with every link followed; its end need not exist. Nothing if the links go in circles.
  [[nodiscard]] std::optional<std::string> resolve(std::string_view path) const;
  [[nodiscard]] bool has(std::string_view path) const;
  [[nodiscard]] bool is_folder(std::string_view path) const;
  /// The sorted names in a folder, without hidden ones.
  [[nodiscard]] std::vector<std::string> list(std::string_view folder) const;
  /// A link to /dev/null is an empty file. Nothing for a missing file; nothing and a note for one that
  /// is unreadable, special or too large.
  [[nodiscard]] std::optional<HostFile> read(std::string_view path) const;

  /// The paths of the `.conf` files that systemd takes from `folders`, by file name: of each name, the
  /// one in the earliest folder.
  [[nodiscard]] std::map<std::string, std::string> drop_ins(const std::vector<std::string>& folders) const;

  /// A path as messages show it.
  [[nodiscard]] std::string outside(std::string_view path) const { return folder_ + std::string(path); }
  [[nodiscard]] Place place(std::string_view path) const { return Place::in_file(outside(path)); }

 private:
  Root(std::string folder, Findings& findings) : folder_(std::move(folder)), findings_(&findings) {}

  std::string folder_;  // Without a slash at its end, so empty for `/`.
  Findings* findings_;
};

/// The pieces of a line between blanks.
std::vector<std::string_view> words_of(std::string_view line);

}  // namespace kfast::node
