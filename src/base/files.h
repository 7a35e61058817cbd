#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace kfast {

/// Owns a file descriptor.
class File {
 public:
  File() = default;
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  static Result<File> open(const std::string& path);
  /// A private file with no name, gone when it is closed.
  static Result<File> unnamed();

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_ = -1;
};

/// A private folder that is removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  static Result<TemporaryFolder> create(std::string_view name_prefix);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

/// The wording of errno.
std::string system_error_text();

/// The variable's value, or empty.
std::string environment(const char* name);

/// Appends up to `count` bytes to `text` with one read, and says how many; 0 at the end.
Result<std::size_t> read_some(int descriptor, std::string& text, std::size_t count);

/// Waits until a read would not block. False if `stop` came first.
bool wait_for_input(int descriptor, const std::stop_token& stop);

/// Reads no further than the line's end. Nothing if there is no more input, or `stop` came first.
std::optional<std::string> read_line(int descriptor, const std::stop_token& stop);

/// A whole file of at most 256 MiB.
Result<std::string> read_file(const std::string& path);

Result<> write_all(int descriptor, std::string_view bytes);

/// Writes in place, so that `path` may also be a device or a pipe.
Result<> write_file(const std::string& path, std::string_view bytes);

/// Writes by rename, so that readers see the old content or the new, never a part.
Result<> replace_file(const std::string& path, std::string_view bytes);

}  // namespace kfast
