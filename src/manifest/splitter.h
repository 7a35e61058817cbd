#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kfast/finding.h"
#include "manifest/built_objects.h"
#include "manifest/text_stream.h"

namespace kfast {

/// The server takes 3 MiB; this leaves room for a List of many objects.
constexpr std::size_t kMaxDocumentBytes = 32 << 20;

/// Whole documents of one file, which can be parsed apart from the rest of it.
struct Chunk {
  Location start;
  std::string text;
  bool is_json = false;
  /// Why the file cannot be read from `start` on. The text is empty then.
  std::string failure;
  /// `start` names a link to a folder, which is not followed. The text is empty then.
  bool is_linked_folder = false;
  /// In place of text: some of the objects that were built in memory.
  std::shared_ptr<const BuiltObjects> built;
  std::span<const Value> roots;
  /// In place of text: why a build failed, or was left to another program.
  std::optional<Finding> remark;
};

/// Cuts a stream into chunks, and tells JSON values in a row from YAML as kubectl does.
class Splitter {
 public:
  Splitter(std::string file, TextStream stream, std::size_t chunk_size = 64 << 10)
      : stream_(std::move(stream)), chunk_size_(chunk_size), start_{std::move(file), 1, 1} {}

  std::optional<Chunk> next();

 private:
  Result<std::size_t> next_cut();
  Result<std::size_t> json_cut();
  Result<std::size_t> yaml_cut();
  Result<> read_more();

  TextStream stream_;
  std::size_t chunk_size_;
  Location start_;
  std::string buffer_;
  bool has_ended_ = false;
  bool is_json_ = true;
  int json_values_ = 0;
};

/// All chunks of a file that is in memory.
std::vector<Chunk> split_text(std::string file, std::string bytes);

}  // namespace kfast
