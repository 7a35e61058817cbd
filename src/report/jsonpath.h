#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "value/value.h"

namespace kfast {

/// A template for `-o jsonpath=`, in kubectl's dialect.
class JsonPath {
 public:
  struct Step;
  using Path = std::vector<Step>;

  struct Step {
    enum class Kind : std::uint8_t {
      field,
      wildcard,
      descent,
      slice,
      index,
      alternatives,
      filter,
      text,
      literal
    };

    Kind kind = Kind::field;
    std::string text;  ///< The field's name, the filter's operator, the text, or a number or boolean.
    std::optional<std::int64_t> start;
    std::optional<std::int64_t> end;
    std::int64_t stride = 1;
    std::vector<Path> paths;  ///< The alternatives, or the sides of a filter.
  };

  /// Text, an expression in braces, or a `{range}` with what stands before its `{end}`.
  struct Part {
    Path path;
    bool is_range = false;
    std::vector<Part> body;
  };

  static Result<JsonPath> parse(std::string_view text);

  /// A key that is missing gives nothing, unless `needs_keys`.
  [[nodiscard]] Result<std::string> render(Value root, bool needs_keys = false) const;

 private:
  std::vector<Part> parts_;
};

}  // namespace kfast
