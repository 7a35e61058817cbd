#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/result.h"
#include "kfast/input.h"

namespace kfast {

struct Chunk;

struct InputFile {
  enum class Kind : std::uint8_t {
    file,
    standard_input,
    url,
    kustomization,
    /// These two hold manifests that are not read: a link that -R does not follow, and a folder that needs
    /// -R.
    linked_folder,
    unread_folder,
  };

  Kind kind = Kind::file;
  std::string path;
  /// Standard input, or a named pipe such as the shell's `<(command)`.
  bool is_pipe = false;
  /// For a kustomization; `kustomize::expand_input` sets it.
  std::function<std::vector<Chunk>(const std::stop_token&)> build;

  [[nodiscard]] bool is_folder() const { return kind == Kind::linked_folder || kind == Kind::unread_folder; }

  /// What messages call it: a URL goes without its password and query, which may hold a token.
  [[nodiscard]] std::string name() const;
};

bool has_manifest_ending(std::string_view path);

/// Whether a path or pattern names anything but folders without manifests.
bool names_manifests(const std::string& pattern, bool recursive);

/// The files that the input names, in the order in which kubectl reads them, and among them the folders that
/// stay unread. Fails if a path does not exist, so that a run stops before it has written anything.
Result<std::vector<InputFile>> expand_paths(const Input& input);

}  // namespace kfast
