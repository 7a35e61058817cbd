#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "schema/release.h"
#include "value/json_reader.h"

namespace kfast {

/// The bundle of the built-in release nearest to `minor`, as JSON.
std::string_view builtin_text(int minor);

/// A built-in bundle that is parsed a line at a time, as its definitions are asked for. Parsing all of
/// it would take longer than validating a small file.
///
/// A bundle with `"extends"` holds only what its release adds to the one before: resources, definitions, and
/// properties of older definitions, where null removes one.
class BuiltinBundle {
 public:
  explicit BuiltinBundle(int minor);

  /// A bundle with the resources alone.
  [[nodiscard]] Value head() const { return head_; }
  /// Absent if there is none. Each call parses it anew.
  Value definition(std::string_view name);
  /// The names of the definitions that may be those of a kind.
  [[nodiscard]] std::vector<std::string_view> names_for(std::string_view kind) const;

 private:
  struct Line {
    std::string_view name;
    std::string_view json;
  };

  Value parse(std::string_view json);

  Value head_;
  std::unique_ptr<BuiltinBundle> base_;  // The release that this one extends.
  std::vector<Line> lines_;              // Sorted by name.
  Arena arena_;
  TreeBuilder builder_{arena_};
  JsonReader reader_;
};

}  // namespace kfast
