#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace kfast {

/// A queue of records in bounded memory: past a few megabytes it moves to a private file with no name.
/// All records go in before the first comes out.
class Spool {
 public:
  Result<> push(std::string_view record);
  /// The oldest record, or nothing at the end.
  Result<std::optional<std::string>> pop();
  /// Makes `pop` give all the records again.
  void rewind();

 private:
  Result<std::string> take(std::size_t size);

  std::string memory_;
  std::size_t taken_ = 0;
  std::size_t records_ = 0;
  std::size_t popped_ = 0;
  std::optional<File> overflow_;
  bool rewound_ = false;
};

}  // namespace kfast
