#pragma once

#include <deque>
#include <optional>
#include <stop_token>
#include <vector>

#include "manifest/batch.h"

namespace kfast {

/// The chunks of several files, one after another.
class ChunkReader {
 public:
  ChunkReader(std::vector<InputFile> files, Fetcher fetch, std::stop_token stop = {})
      : files_(std::move(files)), fetch_(std::move(fetch)), stop_(std::move(stop)) {}

  /// A file that cannot be opened gives a chunk with a failure and no line. A linked folder gives a chunk
  /// too.
  std::optional<Chunk> next();

  [[nodiscard]] const std::vector<InputFile>& files() const { return files_; }
  /// How many files were begun, the one of the last chunk included.
  [[nodiscard]] std::size_t files_begun() const { return files_begun_; }

 private:
  std::vector<InputFile> files_;
  Fetcher fetch_;
  std::stop_token stop_;
  std::size_t files_begun_ = 0;
  std::optional<Splitter> splitter_;
  std::deque<Chunk> built_;
};

/// A whole input in memory.
struct Manifests {
  std::vector<Object> objects;
  /// In order; each counts the objects of the whole input before it.
  std::vector<Batch::Remark> remarks;
  std::vector<Batch> memory;
  /// Subfolders that hold manifests, and were not read since -R is missing.
  std::vector<std::string> unread_folders;
  /// Pipes that held nothing, as after a failed render.
  std::vector<std::string> empty_pipes;
  /// The objects that the selector left out.
  std::vector<Object> unselected;
};

/// kubectl reads no further in a file after a syntax error, and, if it validates, after a document that
/// is not an object.
enum class AfterFault : std::uint8_t { stop_at_any, stop_at_syntax_error, read_on };

/// Reads with all cores.
Manifests read_manifests(ChunkReader& chunks, const Selector& selector, AfterFault after_fault);

}  // namespace kfast
