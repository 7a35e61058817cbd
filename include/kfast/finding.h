#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace kfast {

enum class Severity : std::uint8_t {
  note,     ///< Says what was done or left unchecked; never changes the exit status.
  warning,  ///< Fails a run only with `warnings_as_errors`.
  error,
};

/// A place in the input. Lines and columns count from 1; 0 means unknown.
struct Location {
  std::string file;
  std::int64_t line = 0;
  std::int64_t column = 0;
};

/// Something to tell the user. Parts that do not apply are empty. No part holds a Secret's value,
/// but any may hold other text from the input or the server: escape it for where it goes.
struct Finding {
  Severity severity = Severity::error;
  Location location;
  std::string kind;
  std::string name;
  std::string field;  ///< A path such as `spec.containers[0].image`.
  std::string message;
  std::string hint;         ///< What to do about it.
  std::string source_line;  ///< The text of `location.line`, where it is safe to show.
  /// That of the object, where it has one.
  std::string namespace_name;
  /// What sort of finding it is, such as `unknown-field`. docs/rules.md lists the ids, which are stable.
  std::string rule;
  /// The folder of the kustomization in whose build it was found.
  std::string overlay;
  /// In how many builds it was found, of which `overlay` is the first.
  std::size_t overlay_count = 0;
  /// What the `# Source:` comment of `helm template` names for this document.
  std::string helm_template;
};

}  // namespace kfast
