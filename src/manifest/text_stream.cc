#include "manifest/text_stream.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"

namespace kfast {

Result<TextStream> TextStream::open(const InputFile& file, const Fetcher& fetch,
                                    const std::stop_token& stop) {
  using Kind = InputFile::Kind;
  if (file.kind == Kind::url) {
    auto bytes = fetch(file.path, stop);
    if (!bytes) return pass_on(bytes);
    return TextStream(std::move(*bytes));
  }
  if (file.kind == Kind::standard_input)
    return TextStream(File(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)), stop);
  auto opened = File::open(file.path);
  if (!opened) return pass_on(opened);
  return TextStream(std::move(*opened), stop);
}

TextStream::TextStream(File file, std::stop_token stop) : file_(std::move(file)), stop_(std::move(stop)) {
  struct stat status {};
  if (fstat(file_.descriptor(), &status) == 0 && S_ISREG(status.st_mode)) expected_size_ = status.st_size;
}

Result<bool> TextStream::read(std::string& text, std::size_t count) {
  if (is_drained_) return false;
  const std::size_t before = text.size();
  const Result<std::size_t> got = read_bytes(encoding_ == Encoding::utf8 ? text : undecoded_, count);
  if (!got) return pass_on(got);
  bytes_read_ += *got;
  // A file that has given all it had needs no further read to say so.
  is_drained_ = *got == 0 || (bytes_read_ == expected_size_ && *got < count);
  if (encoding_ == Encoding::unknown && (is_drained_ || undecoded_.size() >= kByteOrderMark.size()))
    detect_encoding();
  if (const auto decoded = decode(text); !decoded) return pass_on(decoded);
  unify_line_ends(text, before);
  return !is_drained_;
}

Result<std::size_t> TextStream::read_bytes(std::string& bytes, std::size_t count) {
  if (in_memory_) {
    bytes.append(*in_memory_, bytes_read_, count);
    return std::min(count, in_memory_->size() - bytes_read_);
  }
  if (expected_size_ > 0) {
    // A small file should not pay for clearing a large buffer.
    if (bytes_read_ <= expected_size_) count = std::min(count, expected_size_ - bytes_read_ + 1);
  } else if (stop_.stop_possible() && file_.descriptor() >= 0) {
    wait_for_input(file_.descriptor(), stop_);
  }
  if (stop_.stop_requested()) return fail("interrupted");
  const auto got = read_some(file_.descriptor(), bytes, count);
  if (!got) return fail("cannot read it: {}", got.error().message);
  return *got;
}

void TextStream::detect_encoding() {
  encoding_ = undecoded_.starts_with("\xff\xfe")   ? Encoding::utf16_little
              : undecoded_.starts_with("\xfe\xff") ? Encoding::utf16_big
                                                   : Encoding::utf8;
  if (encoding_ != Encoding::utf8) {
    undecoded_.erase(0, 2);
  } else if (undecoded_.starts_with(kByteOrderMark)) {
    undecoded_.erase(0, kByteOrderMark.size());
  }
}

Result<> TextStream::decode(std::string& text) {
  if (encoding_ == Encoding::unknown) return {};
  if (encoding_ == Encoding::utf8) {
    text += std::exchange(undecoded_, {});
    return {};
  }
  const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(undecoded_[at + high]) << 8 |
           static_cast<unsigned char>(undecoded_[at + 1 - high]);
  };
  std::size_t at = 0;
  for (; at + 2 <= undecoded_.size(); at += 2) {
    char32_t code = unit_at(at);
    if (code >= 0xd800 && code <= 0xdfff) {
      if (at + 4 > undecoded_.size()) break;
      at += 2;
      if (code > 0xdbff || (unit_at(at) & 0xfc00) != 0xdc00)
        return fail("not valid UTF-16; save it as UTF-8");
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(at) & 0x3ff));
    }
    append_utf8(text, code);
  }
  undecoded_.erase(0, at);
  if (is_drained_ && !undecoded_.empty())
    return fail("it ends in the middle of a UTF-16 character; save it again, as UTF-8");
  return {};
}

void TextStream::unify_line_ends(std::string& text, std::size_t from) {
  if (!follows_carriage_return_ && text.find('\r', from) == std::string::npos) return;
  std::size_t kept = from;
  for (std::size_t i = from; i < text.size(); ++i) {
    const char c = text[i];
    if (c != '\n' || !follows_carriage_return_) text[kept++] = c == '\r' ? '\n' : c;
    follows_carriage_return_ = c == '\r';
  }
  text.resize(kept);
}

Result<std::string> as_clean_text(std::string bytes) {
  TextStream stream(std::move(bytes));
  std::string text;
  while (true) {
    const Result<bool> has_more = stream.read(text, 1 << 20);
    if (!has_more) return pass_on(has_more);
    if (!*has_more) return text;
  }
}

}  // namespace kfast
