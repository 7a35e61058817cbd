#include "manifest/paths.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>

#include "base/spelling.h"
#include "base/text.h"

namespace kfast {
namespace {

namespace fs = std::filesystem;

Result<> add_folder(const fs::path& folder, bool recursive, std::vector<InputFile>& files) {
  std::vector<std::pair<std::string, bool>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    const bool is_folder = entry->is_directory(ignored);
    // A link to a folder could lead in circles.
    if (!is_folder || !entry->is_symlink(ignored)) entries.emplace_back(entry->path().string(), is_folder);
  }
  if (error) return fail("cannot read the folder {}: {}", folder.string(), error.message());
  std::ranges::sort(entries);
  for (auto& [path, is_folder] : entries) {
    if (is_folder && recursive) {
      if (auto added = add_folder(path, recursive, files); !added) return added;
    } else if (!is_folder && (path.ends_with(".yaml") || path.ends_with(".yml") || path.ends_with(".json"))) {
      files.push_back({.path = std::move(path)});
    }
  }
  return {};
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
    if (!fs::is_directory(path, error)) {
      files.push_back({.path = path});
    } else if (auto added = add_folder(path, recursive, files); !added) {
      return added;
    }
  }
  return {};
}

}  // namespace

std::string InputFile::name() const {
  if (kind == Kind::standard_input) return "STDIN";
  if (kind == Kind::file || !contains(path, "://")) return path;
  std::string url = path.substr(0, path.find_first_of("?#"));
  const std::size_t host = url.find("://") + 3;
  const std::size_t at_sign = url.substr(0, url.find('/', host)).rfind('@');
  return at_sign == std::string::npos ? url : url.erase(host, at_sign + 1 - host);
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
      files.push_back({standard_input, path});
    } else if (path.starts_with("http://") || path.starts_with("https://")) {
      files.push_back({url, path});
    } else if (const auto added = add_path(path, input.recursive, files); !added) {
      return pass_on(added);
    }
  }
  if (files.empty()) {
    return fail("no .yaml, .yml or .json file is in {}{}", join(input.paths, ", "),
                input.recursive ? "" : "; -R also reads the folders inside");
  }
  return files;
}

}  // namespace kfast
