#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "base/files.h"
#include "manifest/paths.h"

namespace kfast {

/// Downloads a URL.
using Fetcher = std::function<Result<std::string>(const std::string& url, const std::stop_token& stop)>;

/// An input as UTF-8 with LF line ends and no byte order mark, however it was saved.
class TextStream {
 public:
  explicit TextStream(std::string bytes) : in_memory_(std::move(bytes)) {}

  /// `stop` ends a wait for a pipe or a terminal.
  static Result<TextStream> open(const InputFile& file, const Fetcher& fetch, const std::stop_token& stop);

  /// Appends about `count` bytes to `text`, or what is at hand. Says whether more may follow.
  Result<bool> read(std::string& text, std::size_t count);

 private:
  enum class Encoding : std::uint8_t { unknown, utf8, utf16_little, utf16_big };

  TextStream(File file, std::stop_token stop);
  Result<std::size_t> read_bytes(std::string& bytes, std::size_t count);
  void detect_encoding();
  Result<> decode(std::string& text);
  void unify_line_ends(std::string& text, std::size_t from);

  std::optional<std::string> in_memory_;
  File file_;
  std::stop_token stop_;
  std::size_t expected_size_ = 0;  // Of a regular file; 0 for a pipe.
  std::size_t bytes_read_ = 0;
  std::string undecoded_;
  Encoding encoding_ = Encoding::unknown;
  bool is_drained_ = false;
  bool follows_carriage_return_ = false;
};

/// The same for a small file that is at hand as a whole.
Result<std::string> as_clean_text(std::string bytes);

}  // namespace kfast
