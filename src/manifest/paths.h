#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "kfast/input.h"

namespace kfast {

struct InputFile {
  enum class Kind : std::uint8_t { file, standard_input, url, kustomization };

  Kind kind = Kind::file;
  std::string path;

  /// What messages call it: a URL goes without its password and query, which may hold a token.
  [[nodiscard]] std::string name() const;
};

/// The files that the input names, in the order in which kubectl reads them. Fails if a path does not
/// exist, so that a run stops before it has written anything.
Result<std::vector<InputFile>> expand_paths(const Input& input);

}  // namespace kfast
