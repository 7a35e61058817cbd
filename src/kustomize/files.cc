#include "kustomize/files.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "manifest/secrets.h"

namespace kfast::kustomize {

namespace fs = std::filesystem;

Text::Text(const SourceFiles& files, Value string)
    : content_(string.text()), start_(position(string)), is_inline_(true) {
  const SourceFiles::Part* part = files.find(start_);
  if (part == nullptr) return;
  const std::string_view file = part->source.text();
  std::size_t at = start_ - part->start;
  if (!file.substr(at).starts_with('|')) return;
  at = file.find('\n', at);
  for (const std::string_view line : split(content_, '\n')) {
    if (at == std::string_view::npos) return;
    const std::size_t from = at + 1;
    at = file.find('\n', from);
    std::string_view written = file.substr(from, at - from);
    if (written.ends_with('\r')) written.remove_suffix(1);
    if (!written.ends_with(line)) return;
    if (line.empty()) continue;
    lines_.push_back({static_cast<std::size_t>(line.data() - content_.data()),
                      static_cast<std::uint32_t>(part->start + from + written.size() - line.size())});
  }
}

Value Text::place_of(std::size_t offset) const {
  offset = std::min(offset, content_.size()) + skipped_;
  if (!is_inline_) return place(start_ + offset);
  const auto next = std::ranges::upper_bound(lines_, offset, {}, &Line::offset);
  if (next == lines_.begin()) return place(start_);
  return place(std::prev(next)->position + offset - std::prev(next)->offset);
}

Text Text::trimmed() const {
  Text text = *this;
  text.content_ = trim(content_);
  if (!text.content_.empty()) text.skipped_ += text.content_.data() - content_.data();
  return text;
}

bool is_remote(std::string_view path) {
  if (!contains(path, ":") && !contains(path, "@") && !contains(to_lower(path), "github.com")) return false;
  static const RE2 kRemote(R"((?i)^(git::|[a-z][a-z0-9+.-]*://|github\.com[/:]|[a-z][a-z0-9-]*@.*[:/]))");
  return RE2::PartialMatch(path, kRemote);
}

bool is_inline_yaml(std::string_view entry) {
  return entry.empty() || entry.starts_with('{') || contains(entry, "\n") || contains(entry, ": ");
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (folder == "/" || path.size() == folder.size() || path[folder.size()] == '/');
}

Files::Files(const LoadOptions& options) : options_(options) {
  std::error_code error;
  working_directory_ = fs::current_path(error);
  if (const fs::path real = fs::canonical(options.boundary, error); !error) options_.boundary = real;
}

Result<Found> Files::find(const std::string& folder, std::string_view path) const {
  if (contains(path, std::string_view("\0", 1))) return fail("its name has a zero byte in it");
  // As in kustomize, `..` is taken out before links are followed.
  std::string joined = (working_directory_ / folder / path).lexically_normal();
  if (joined.size() > 1 && joined.ends_with('/')) joined.pop_back();
  std::error_code error;
  const std::string real = fs::canonical(joined, error);
  if (error == std::errc::no_such_file_or_directory) return fail("it does not exist");
  if (error) return fail("{}", to_lower(error.message()));
  if (!options_.boundary.empty() && !is_within(real, options_.boundary))
    return fail("it is outside {}", name_of(options_.boundary));
  // A checkout in CI often keeps its token there.
  if (is_in_repository() && contains(real.substr(options_.boundary.size()) + "/", "/.git/"))
    return fail("it is inside .git");
  const fs::file_status status = fs::status(real, error);
  if (!fs::is_directory(status) && !fs::is_regular_file(status))
    return fail("it is a pipe, a socket or a device");
  return Found{real, fs::is_directory(status)};
}

Result<LoadedFile*> Files::open(const std::string& folder, const Found& found) {
  if (found.is_folder) return fail("it is a folder");
  if (options_.restricts_files && !is_within(found.path, folder)) {
    return fail(
        "it is outside the kustomization's folder, which needs --load-restrictor LoadRestrictionsNone");
  }
  LoadedFile& file = files_[found.path];
  std::call_once(file.once, [&] {
    file.part = read_file(found.path).and_then([&](std::string text) -> Result<const SourceFiles::Part*> {
      if (const SourceFiles::Part* part = sources_->add(name_of(found.path), std::move(text))) return part;
      return fail("all files together pass the limit of {} MiB", (SourceFiles::kEnd >> 20) + 1);
    });
  });
  if (!file.part) return pass_on(file.part);
  return &file;
}

Result<LoadedFile*> Files::open(const std::string& folder, std::string_view path) {
  return find(folder, path).and_then([&](const Found& found) { return open(folder, found); });
}

std::string Files::name_of(const std::string& path) const {
  return options_.has_absolute_names ? path : fs::path(path).lexically_proximate(working_directory_).string();
}

void Files::note_copy(Value object, std::string_view path, Value node) {
  if (!is_secret(object) ||
      (!contains(path, "stringData") && !path.substr(path.starts_with('.') ? 1 : 0).starts_with("data")))
    return;
  for (const Member& member : node.members()) note_copy(object, path, member.value);
  const std::lock_guard lock(copying_);
  if (!node.text().empty()) copied_secrets_.emplace(node.text());
}

void Files::note_part(std::string_view whole, std::string_view part) {
  const std::lock_guard lock(copying_);
  const auto is_in_it = [&](const std::string& secret) { return contains(whole, secret); };
  if (!part.empty() && std::ranges::any_of(copied_secrets_, is_in_it)) copied_secrets_.emplace(part);
}

std::vector<std::string> Files::copied_secrets() {
  const std::lock_guard lock(copying_);
  return {copied_secrets_.begin(), copied_secrets_.end()};
}

LoadedFile* open_named(Context& context, const std::string& folder, Value path) {
  if (is_remote(path.text())) context.hand_over(path, "this file is remote");
  if (context.failed()) return nullptr;
  const Result<LoadedFile*> file = context.files.open(folder, path.text());
  if (!file) context.fail(path, "cannot read {}: {}", in_quotes(path.text()), file.error().message);
  return file.value_or(nullptr);
}

void withhold(Context& context, Value at) { context.files.sources()->withhold(position(at)); }

void withhold_if_about_secrets(Context& context, const LoadedFile& file) {
  const SourceFiles::Part& part = **file.part;
  if (contains(to_lower(part.source.text()), "secret")) withhold(context, place(part.start));
}

}  // namespace kfast::kustomize
