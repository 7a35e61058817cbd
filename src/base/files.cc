#include "base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace kfast {
namespace {

std::string temporary_name(std::string_view prefix) {
  const std::string folder = environment("TMPDIR");
  return fmt::format("{}/{}XXXXXX", folder.empty() ? "/tmp" : folder, prefix);
}

// Whether a failed call should be made again. A parent may hand us a descriptor that does not block.
bool waited_until_ready(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted{descriptor, event, 0};
  poll(&wanted, 1, -1);
  return true;
}

}  // namespace

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

Result<File> File::open(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return fail("cannot open {}: {}", path, system_error_text());
  return File(descriptor);
}

Result<File> File::unnamed() {
  std::string path = temporary_name("kfast-");
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return fail("cannot create {}: {}; set TMPDIR", path, system_error_text());
  unlink(path.c_str());
  return File(descriptor);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

Result<TemporaryFolder> TemporaryFolder::create(std::string_view name_prefix) {
  std::string path = temporary_name(name_prefix);
  if (mkdtemp(path.data()) == nullptr)
    return fail("cannot create {}: {}; set TMPDIR", path, system_error_text());
  return TemporaryFolder(std::move(path));
}

std::string system_error_text() { return std::generic_category().message(errno); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Result<std::size_t> read_some(int descriptor, std::string& text, std::size_t count) {
  const std::size_t before = text.size();
  text.resize(before + count);
  ssize_t got = 0;
  do {
    got = read(descriptor, text.data() + before, count);
  } while (got < 0 && waited_until_ready(descriptor, POLLIN));
  text.resize(before + std::max<ssize_t>(got, 0));
  if (got < 0) return fail("{}", system_error_text());
  return got;
}

bool wait_for_input(int descriptor, const std::stop_token& stop) {
  constexpr int kStopCheckMilliseconds = 50;
  pollfd readable{descriptor, POLLIN, 0};
  while (!stop.stop_requested()) {
    if (poll(&readable, 1, kStopCheckMilliseconds) > 0) return true;
  }
  return false;
}

std::optional<std::string> read_line(int descriptor, const std::stop_token& stop) {
  std::string line;
  while (!line.ends_with('\n')) {
    if (!wait_for_input(descriptor, stop)) return std::nullopt;
    if (read_some(descriptor, line, 1).value_or(0) == 0) break;
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

Result<std::string> read_file(const std::string& path) {
  constexpr std::size_t kLargest = 256 << 20;
  constexpr std::size_t kStep = 16 << 10;
  const auto file = File::open(path);
  if (!file) return pass_on(file);
  struct stat status {};
  fstat(file->descriptor(), &status);
  const auto expected = static_cast<std::size_t>(status.st_size);
  std::string text;
  if (expected <= kLargest) text.reserve(expected + 2 * kStep);
  while (std::max(expected, text.size()) <= kLargest) {
    const auto got = read_some(file->descriptor(), text, text.empty() ? expected + kStep : kStep);
    if (!got) return fail("cannot read {}: {}", path, got.error().message);
    if (*got == 0) return text;
  }
  return fail("cannot read {}: it is larger than {} MiB", path, kLargest >> 20);
}

Result<> write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (!waited_until_ready(descriptor, POLLOUT)) {
      return fail("{}", system_error_text());
    }
  }
  return {};
}

Result<> write_file(const std::string& path, std::string_view bytes) {
  const File file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.descriptor() < 0) return fail("cannot write {}: {}", path, system_error_text());
  const auto written = write_all(file.descriptor(), bytes);
  if (!written) return fail("cannot write {}: {}", path, written.error().message);
  return {};
}

Result<> replace_file(const std::string& path, std::string_view bytes) {
  std::string temporary = path + ".XXXXXX";
  const File file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file.descriptor() < 0) return fail("cannot write {}: {}", path, system_error_text());
  if (write_all(file.descriptor(), bytes) && rename(temporary.c_str(), path.c_str()) == 0) return {};
  const std::string cause = system_error_text();
  unlink(temporary.c_str());
  return fail("cannot write {}: {}", path, cause);
}

}  // namespace kfast
