#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"
#include "kustomize/context.h"

namespace kfast::kustomize {

/// YAML to read: a file, or a string inside of one.
class Text {
 public:
  explicit Text(const SourceFiles::Part& file) : content_(file.source.text()), start_(file.start) {}
  /// The lines of a `|` block each get their own place; any other string has one for all.
  Text(const SourceFiles& files, Value string);

  [[nodiscard]] std::string_view content() const { return content_; }
  [[nodiscard]] Value place_of(std::size_t offset) const;
  /// Without the white space around it.
  [[nodiscard]] Text trimmed() const;

 private:
  struct Line {
    std::size_t offset;
    std::uint32_t position;
  };

  std::string_view content_;
  std::uint32_t start_;
  bool is_inline_ = false;
  std::size_t skipped_ = 0;
  std::vector<Line> lines_;
};

/// A file, with each way of reading it.
struct LoadedFile {
  std::once_flag once;
  Result<const SourceFiles::Part*> part;
  Shared<std::vector<Value>> objects;
  Shared<Value> settings;
  Shared<Value> operations;

  [[nodiscard]] Text text() const { return Text(**part); }
};

/// Entries that are made on first use and stay where they are. Safe to share between threads.
template <class Entry>
class ByPath {
 public:
  Entry& operator[](const std::string& path) {
    const std::lock_guard lock(mutex_);
    return entries_[path];
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

/// What a path leads to.
struct Found {
  std::string path;  ///< Absolute, with no links in it.
  bool is_folder = false;
};

bool is_remote(std::string_view path);
/// Whether an entry that may be either holds YAML and not a path.
bool is_inline_yaml(std::string_view entry);
/// Whether `path` is `folder` or below it.
bool is_within(std::string_view path, std::string_view folder);

/// All reading of files. Errors name no path, since a misplaced Secret value can stand for one.
class Files {
 public:
  explicit Files(const LoadOptions& options);

  /// Fails for all but a folder or a regular file within the boundary.
  [[nodiscard]] Result<Found> find(const std::string& folder, std::string_view path) const;
  /// A file that the kustomization in `folder` may read.
  Result<LoadedFile*> open(const std::string& folder, const Found& found);
  Result<LoadedFile*> open(const std::string& folder, std::string_view path);

  /// Whether a whole repository is being checked. What cannot be built then goes unchecked, so a slip is a
  /// fault.
  [[nodiscard]] bool is_in_repository() const { return !options_.boundary.empty(); }
  [[nodiscard]] std::string name_of(const std::string& path) const;
  [[nodiscard]] const std::shared_ptr<SourceFiles>& sources() const { return sources_; }

  /// For a node that a step takes out of `object` to write it elsewhere. Only those of Secrets are kept.
  void note_copy(Value object, std::string_view path, Value node);
  /// A part of such a copy is one too.
  void note_part(std::string_view whole, std::string_view part);
  [[nodiscard]] std::vector<std::string> copied_secrets();

 private:
  LoadOptions options_;
  std::filesystem::path working_directory_;
  std::shared_ptr<SourceFiles> sources_ = std::make_shared<SourceFiles>();
  ByPath<LoadedFile> files_;
  std::mutex copying_;
  std::set<std::string> copied_secrets_;
};

/// The file that a string of the kustomization in `folder` names, or null after a fault.
LoadedFile* open_named(Context& context, const std::string& folder, Value path);

/// Keeps the lines of the file that holds `at` out of all findings.
void withhold(Context& context, Value at);
/// The same if the file has anything to do with Secrets.
void withhold_if_about_secrets(Context& context, const LoadedFile& file);

}  // namespace kfast::kustomize
