#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "value/tree_builder.h"

namespace kfast {

/// Reads JSON with simdjson, and keeps its buffers from one text to the next.
class JsonReader {
 public:
  JsonReader();
  ~JsonReader();

  /// Reads a map or list from a file. Strings may point into `text`; offsets count from `offset`.
  Parsed<Value> read(std::string_view text, std::uint32_t offset, TreeBuilder& builder);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

/// A map or list read from JSON that stands in no file, with all the memory it refers to. The values
/// have no offsets, and stay valid when the document is moved.
class JsonDocument {
 public:
  JsonDocument() = default;

  static Result<JsonDocument> parse(std::string text);

  [[nodiscard]] Value root() const { return root_; }
  /// What was parsed, with some blanks after it.
  [[nodiscard]] std::string_view text() const { return text_ ? *text_ : std::string_view(); }
  Value operator[](std::string_view key) const { return root_[key]; }

 private:
  std::unique_ptr<std::string> text_;
  Arena arena_;
  Value root_;
};

}  // namespace kfast
