#include "node/root.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>

#include "base/text.h"
#include "manifest/text_stream.h"

namespace kfast::node {
namespace {

constexpr std::size_t kLargestHostFile = 4 << 20;

Result<std::string> read_regular_file(const std::string& path) {
  // Even opening a device can have an effect, so its type is asked first.
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return fail("{}", system_error_text());
  if (!S_ISREG(status.st_mode)) return fail("it is not a regular file");
  const File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (file.descriptor() < 0) return fail("{}", system_error_text());
  // Files in /proc state no size and may have nothing to give yet, for which read_some would wait.
  std::string bytes;
  std::array<char, 16 << 10> block{};
  while (bytes.size() <= kLargestHostFile) {
    const ssize_t count = ::read(file.descriptor(), block.data(), block.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) return fail("{}", system_error_text());
    if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
  }
  return fail("it is larger than {} MiB", kLargestHostFile >> 20);
}

}  // namespace

std::vector<HostFile::Line> HostFile::lines() const {
  std::vector<Line> kept;
  std::int64_t number = 0;
  for (const std::string_view whole : split(text, '\n')) {
    const std::string_view line = trim(whole);
    ++number;
    if (!line.empty() && line[0] != '#' && line[0] != ';')
      kept.push_back({line, Place::in_file(name, number)});
  }
  return kept;
}

Result<Root> Root::open(const std::string& folder, Findings& findings) {
  DIR* opened = opendir(folder.c_str());
  if (opened == nullptr) return fail("cannot open the folder {}: {}", folder, system_error_text());
  closedir(opened);
  return Root(folder.substr(0, folder.find_last_not_of('/') + 1), findings);
}

std::optional<std::string> Root::resolve(std::string_view path) const {
  constexpr int kMostLinks = 40;
  std::string resolved;
  std::string rest(path);
  for (int links = 0; !rest.empty();) {
    const std::string step(cut(rest, '/').first);
    rest.erase(0, step.size() + 1);
    if (step == ".." && !resolved.empty()) resolved.erase(resolved.rfind('/'));
    if (is_one_of(step, {"", ".", ".."})) continue;
    const std::string next = fmt::format("{}/{}", resolved, step);
    std::array<char, PATH_MAX> target{};
    const ssize_t size = readlink(outside(next).c_str(), target.data(), target.size());
    if (size <= 0) {
      resolved = next;
      continue;
    }
    if (++links > kMostLinks) return std::nullopt;
    if (target[0] == '/') resolved.clear();
    rest = fmt::format("{}/{}", std::string_view(target.data(), static_cast<std::size_t>(size)), rest);
  }
  return resolved.empty() ? "/" : resolved;
}

bool Root::has(std::string_view path) const {
  const std::optional<std::string> resolved = resolve(path);
  return resolved && access(outside(*resolved).c_str(), F_OK) == 0;
}

bool Root::is_folder(std::string_view path) const {
  const std::optional<std::string> resolved = resolve(path);
  struct stat status {};
  return resolved && lstat(outside(*resolved).c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::vector<std::string> Root::list(std::string_view folder) const {
  std::vector<std::string> names;
  const std::optional<std::string> resolved = resolve(folder);
  if (!resolved) {
    findings_->not_checked(place(folder), "this folder, as its links go in circles");
    return names;
  }
  DIR* opened = opendir(outside(*resolved).c_str());
  if (opened == nullptr) {
    if (errno != ENOENT && errno != ENOTDIR) {
      const std::string cause = system_error_text();
      findings_->not_checked(place(folder), "this folder, which cannot be read: " + cause);
    }
    return names;
  }
  while (const dirent* entry = readdir(opened)) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  closedir(opened);
  std::ranges::sort(names);
  return names;
}

std::optional<HostFile> Root::read(std::string_view path) const {
  const std::optional<std::string> resolved = resolve(path);
  if (resolved == "/dev/null") return HostFile{outside(path)};
  Result<std::string> text = fail("its links go in circles");
  if (resolved) {
    if (access(outside(*resolved).c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
      return std::nullopt;
    text = read_regular_file(outside(*resolved));
    if (text) text = as_clean_text(std::move(*text));
    if (text) return HostFile{outside(*resolved), std::move(*text)};
  }
  findings_->not_checked(place(path), "this file, which cannot be read: " + text.error().message);
  return std::nullopt;
}

std::map<std::string, std::string> Root::drop_ins(const std::vector<std::string>& folders) const {
  std::map<std::string, std::string> paths;
  for (const std::string& folder : folders) {
    for (const std::string& name : list(folder)) {
      const std::string path = fmt::format("{}/{}", folder, name);
      if (!name.ends_with(".conf") || !paths.try_emplace(name, path).second) continue;
      const std::optional<std::string> target = resolve(path);
      if (target && *target != "/dev/null" && !has(path)) {
        findings_->not_checked(place(path),
                               fmt::format("this link, as {} is not under the root", in_quotes(*target)));
      }
    }
  }
  return paths;
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (line = trim(line); !line.empty(); line = trim(line.substr(words.back().size()))) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  return words;
}

}  // namespace kfast::node
