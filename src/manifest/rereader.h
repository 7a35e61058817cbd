#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/spool.h"
#include "manifest/reader.h"

namespace kfast {

/// Gives the chunks of an input several times over, in memory that does not grow with it. A file is opened
/// again. What a pipe or a URL gave is kept in a Spool.
class Rereader {
 public:
  explicit Rereader(ChunkReader& first) : first_(first) {}

  /// Passes over files that cannot be opened.
  std::optional<Chunk> next();
  /// Only after `next` has given nothing.
  void rewind();

  /// Why a file could not be opened, or the input not be given again. Empty if all is well.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  struct Record {
    std::size_t file = 0;
    std::size_t size = 0;
    /// For a chunk whose text is in the spool: all the rest of it.
    std::optional<Chunk> spooled;
  };

  std::optional<Chunk> read_first_time();
  Result<Chunk> read_again(const Record& record);
  void note_failure(const std::string& message);

  ChunkReader& first_;
  std::vector<Record> records_;
  std::optional<std::size_t> next_record_;  // Empty until the first rewind.
  std::optional<ChunkReader> reopened_;
  Spool spool_;
  Result<> spooling_;  // Its failure counts only if the input is needed again.
  std::string failure_;
};

}  // namespace kfast
