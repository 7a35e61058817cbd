#include "manifest/paths.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/spelling.h"
#include "base/text.h"

namespace kfast {
namespace {

namespace fs = std::filesystem;

Result<> add_folder(const fs::path& folder, bool recursive, std::vector<InputFile>& files) {
  using enum InputFile::Kind;
  std::vector<InputFile> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      // A link to a folder could lead in circles.
      entries.push_back(
          {recursive && entry->is_symlink(ignored) ? linked_folder : unread_folder, entry->path()});
    } else if (has_manifest_ending(entry->path().native())) {
      entries.push_back({file, entry->path()});
    }
  }
  if (error) return fail("cannot read the folder {}: {}", folder.string(), error.message());
  std::ranges::sort(entries, {}, &InputFile::path);
  for (InputFile& entry : entries) {
    if (entry.kind != unread_folder || !recursive) {
      files.push_back(std::move(entry));
    } else if (auto added = add_folder(entry.path, recursive, files); !added) {
      return added;
    }
  }
  return {};
}

// A folder that is too large to search, or cannot be searched, counts as one that does.
bool holds_unread_manifests(const fs::path& folder, const std::set<fs::path>& read) {
  constexpr int kMostEntries = 2000;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink, error);
  for (int count = 0; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (++count > kMostEntries) return true;
    if (has_manifest_ending(entry->path().native()) && !read.contains(entry->path().lexically_normal()))
      return true;
  }
  return static_cast<bool>(error);
}

// Such a folder may hold no manifests, or be named by a path of its own.
void drop_folders_that_hide_nothing(std::vector<InputFile>& files) {
  if (std::ranges::none_of(files, &InputFile::is_folder)) return;
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  std::set<fs::path> read;
  for (const InputFile& file : files) {
    if (file.kind == InputFile::Kind::file) read.insert((here / file.path).lexically_normal());
  }
  std::erase_if(files, [&](const InputFile& file) {
    // Nobody forgot -R for the sake of .git or .github.
    if (file.kind == InputFile::Kind::unread_folder &&
        fs::path(file.path).filename().native().starts_with('.'))
      return true;
    return file.is_folder() && !holds_unread_manifests(here / file.path, read);
  });
}

std::vector<std::string> glob_matches(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> matches;
  if (glob(pattern.c_str(), GLOB_NOSORT | GLOB_PERIOD, nullptr, &found) == 0) {
    matches.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  // GLOB_PERIOD lets `*` match hidden files, as kubectl's does, but also these two.
  std::erase_if(matches,
                [](const fs::path& path) { return path.filename() == "." || path.filename() == ".."; });
  std::ranges::sort(matches, [](const fs::path& a, const fs::path& b) { return a < b; });
  return matches;
}

std::string advice_for_missing(const fs::path& path) {
  std::vector<std::string> names;
  for (const fs::path beside : glob_matches(path.parent_path() / "*")) names.push_back(beside.filename());
  const std::vector<std::string_view> candidates(names.begin(), names.end());
  const std::string_view nearest = nearest_name(path.filename().native(), candidates);
  return nearest.empty() ? "check it, and the folder that you are in"
                         : fmt::format("did you mean {}?", (path.parent_path() / nearest).native());
}

Result<> add_path(const std::string& pattern, bool recursive, std::vector<InputFile>& files) {
  std::error_code error;
  const std::vector<std::string> paths =
      fs::exists(pattern, error) ? std::vector{pattern} : glob_matches(pattern);
  if (error) return fail("cannot read {}: {}", pattern, error.message());
  if (paths.empty()) return fail("the path \"{}\" does not exist; {}", pattern, advice_for_missing(pattern));
  for (const std::string& path : paths) {
    if (const fs::file_status status = fs::status(path, error); !fs::is_directory(status)) {
      files.push_back({.path = path, .is_pipe = fs::is_fifo(status)});
    } else if (auto added = add_folder(path, recursive, files); !added) {
      return added;
    }
  }
  return {};
}

}  // namespace

bool has_manifest_ending(std::string_view path) {
  return path.ends_with(".yaml") || path.ends_with(".yml") || path.ends_with(".json");
}

std::string InputFile::name() const {
  if (kind == Kind::standard_input) return "STDIN";
  if (kind == Kind::file || is_folder() || !contains(path, "://")) return path;
  std::string url = path.substr(0, path.find_first_of("?#"));
  const std::size_t host = url.find("://") + 3;
  const std::size_t at_sign = url.substr(0, url.find('/', host)).rfind('@');
  return at_sign == std::string::npos ? url : url.erase(host, at_sign + 1 - host);
}

bool names_manifests(const std::string& pattern, bool recursive) {
  std::error_code ignored;
  if (!fs::exists(pattern, ignored) && glob_matches(pattern).empty()) return false;
  std::vector<InputFile> files;
  return !add_path(pattern, recursive, files) ||
         std::ranges::count(files, InputFile::Kind::unread_folder, &InputFile::kind) < std::ssize(files);
}

Result<std::vector<InputFile>> expand_paths(const Input& input) {
  using enum InputFile::Kind;
  if (!input.kustomization.empty()) {
    if (!input.paths.empty() || input.recursive)
      return fail("-k cannot be used together with -f or -R; keep one");
    return std::vector<InputFile>{{kustomization, input.kustomization}};
  }
  if (input.paths.empty()) return fail("there is no input; name files with -f, or a kustomization with -k");
  if (std::ranges::count(input.paths, "-") > 1)
    return fail("standard input can be read only once; give -f - once");
  std::vector<InputFile> files;
  for (const std::string& path : input.paths) {
    if (path == "-") {
      files.push_back({standard_input, path, true});
    } else if (path.starts_with("http://") || path.starts_with("https://")) {
      files.push_back({url, path});
    } else if (const auto added = add_path(path, input.recursive, files); !added) {
      return pass_on(added);
    }
  }
  drop_folders_that_hide_nothing(files);
  if (std::ranges::all_of(files, &InputFile::is_folder)) {
    if (!files.empty() && files[0].kind == linked_folder)
      return fail("the link {} is not followed, and there is no other input; name it with -f", files[0].path);
    return fail("no .yaml, .yml or .json file is in {}{}", join(input.paths, ", "),
                input.recursive ? "" : "; -R also reads the folders inside");
  }
  return files;
}

}  // namespace kfast
