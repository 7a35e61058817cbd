#include "report/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "base/files.h"

namespace kfast {

Output::Output(int descriptor)
    : descriptor_(descriptor),
      is_terminal_(isatty(descriptor) == 1),
      has_colour_(is_terminal_ && environment("NO_COLOR").empty() && environment("TERM") != "dumb") {}

void Output::write(std::string_view text) {
  constexpr std::size_t kBufferSize = 64 << 10;
  buffer_ += text;
  if (buffer_.size() >= kBufferSize) flush();
}

void Output::flush() {
  if (status_) status_ = write_all(descriptor_, buffer_);
  buffer_.clear();
}

Result<> Output::finish() {
  flush();
  if (!status_) return fail("cannot write the output: {}", status_.error().message);
  return {};
}

std::size_t Output::width() const {
  winsize size{};
  return ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string Output::paint(Colour colour, std::string_view text) const {
  constexpr std::array<int, 5> kCodes = {1, 31, 32, 33, 36};
  return has_colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(colour)], text)
                     : std::string(text);
}

}  // namespace kfast
