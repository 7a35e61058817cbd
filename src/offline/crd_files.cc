#include "offline/crd_files.h"

#include <cstring>
#include <filesystem>

#include "base/all_cores.h"
#include "base/text.h"
#include "offline/load_kinds.h"
#include "value/edit.h"

namespace kfast {
namespace {

constexpr std::string_view kCrdsFlag = "--crds";

// Whether the text, as YAML or JSON, may give `key` a value that `is_wanted` takes.
template <class Test>
bool may_have_value(const std::string& whole, const char* key, Test is_wanted) {
  std::string_view text = whole;
  const bool names_a_crd = contains(text, "CustomResourceDefinition");
  const auto skip = [&](std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  };
  // strstr uses vector instructions, and memmem does not. The view always ends where the string does.
  while (const char* found = std::strstr(text.data(), key)) {
    text.remove_prefix(found - text.data() + std::strlen(key));
    skip("\"' \t\r\n");
    if (!text.starts_with(':')) continue;
    skip(":\"' \t\r\n");
    const auto end =
        std::ranges::find_if(text, [](char c) { return !is_alphanumeric(c) && c != '.' && c != '-'; });
    // Only a parser can tell what follows an anchor, an alias, a tag, a comment, a template or an escape.
    if (text.starts_with("{{") && names_a_crd) return true;
    if (end != text.end() && (*end == '\\' || (end == text.begin() && contains("&*!#|>", {&*end, 1}))))
      return true;
    if (is_wanted(std::string_view(text.begin(), end))) return true;
  }
  return false;
}

bool may_define(const std::string& text, const WantedKinds& wanted) {
  // As in UTF-16, which the search cannot read.
  if (text.find('\0') != std::string::npos) return true;
  std::set<const WantedKinds::Kinds*> groups;
  const bool is_unclear = may_have_value(text, "group", [&](std::string_view group) {
    if (const auto found = wanted.by_group.find(group); found != wanted.by_group.end())
      groups.insert(&found->second);
    return false;
  });
  if (is_unclear) {
    for (const auto& entry : wanted.by_group) groups.insert(&entry.second);
  }
  if (groups.empty()) return false;
  return std::ranges::any_of(groups, &WantedKinds::Kinds::empty) ||
         may_have_value(text, "kind", [&](std::string_view kind) {
           return std::ranges::any_of(groups, [&](const auto* kinds) { return kinds->contains(kind); });
         });
}

// The search of a whole file spares the cutting into documents too. The reader deals with all that is
// unusual.
bool may_define(const InputFile& file, const WantedKinds& wanted) {
  constexpr std::size_t kMostAtOnce = 4 << 20;
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(file.path, error);
  const Result<File> opened = File::open(file.path);
  std::string buffer;
  if (error || size > kMostAtOnce || !opened || read_some(opened->descriptor(), buffer, size) != size)
    return true;
  return may_define(buffer, wanted);
}

bool is_worth_a_search(const std::vector<InputFile>& files) {
  constexpr std::size_t kMostReadWhole = 1 << 20;
  std::size_t bytes = 0;
  for (const InputFile& file : files) {
    // These could not be read a second time.
    if (file.is_pipe || file.kind == InputFile::Kind::url || file.kind == InputFile::Kind::standard_input)
      return false;
    std::error_code error;
    const std::size_t size = bytes > kMostReadWhole ? 0 : std::filesystem::file_size(file.path, error);
    if (!error) bytes += size;
  }
  return bytes > kMostReadWhole;
}

}  // namespace

void WantedKinds::add(std::span<const Object> objects) {
  const auto want = [&](const Object& object) {
    if (!contains(object.group(), ".") || is_builtin_group(object.group()) || object.kind.empty()) return;
    auto group = by_group.find(object.group());
    if (group == by_group.end()) group = by_group.emplace(object.group(), Kinds()).first;
    if (!group->second.contains(object.kind)) group->second.emplace(object.kind);
  };
  for (const Object& object : objects) {
    want(object);
    if (!object.kind.ends_with("AdmissionPolicy")) continue;
    const Value parameters = object.root["spec"]["paramKind"];
    want({.api_version = parameters["apiVersion"].text(), .kind = parameters["kind"].text()});
  }
}

bool WantedKinds::has(Value crd) const {
  const auto kinds = by_group.find(crd["spec"]["group"].text());
  return kinds != by_group.end() &&
         (kinds->second.empty() || kinds->second.contains(crd["spec"]["names"]["kind"].text()));
}

Result<CrdFiles> CrdFiles::open(const std::vector<std::string>& paths) {
  Result<std::vector<InputFile>> files = expand_side_input(kCrdsFlag, paths);
  if (!files) return pass_on(files);
  CrdFiles crds;
  crds.is_large_ = is_worth_a_search(*files);
  if (crds.is_large_) {
    crds.files_ = std::move(*files);
    return crds;
  }
  const Result<Manifests> all = read_side_input(kCrdsFlag, std::move(*files));
  if (!all) return pass_on(all);
  for (const Object& object : all->objects) {
    if (object.is_crd()) crds.crds_.push_back(deep_copy(crds.arena_, object.root));
  }
  return crds;
}

Result<> CrdFiles::load(WantedKinds wanted, std::span<const Object> given, KnownKinds& known) {
  if (is_large_) {
    wanted.add(given);
    if (Result<> loaded = load_matching(wanted, known); !loaded) return loaded;
    WantedKinds rest;
    for (const auto& [group, kinds] : wanted.by_group) {
      for (const std::string& kind : kinds) {
        if (known.resources.find_preferred(group, kind) == nullptr) rest.by_group[group];
      }
    }
    if (Result<> loaded = load_matching(rest, known); !loaded) return loaded;
  } else {
    for (const Value crd : crds_) known.add_crd(crd);
  }
  known.add_crds(given);
  return {};
}

Result<> CrdFiles::load_matching(const WantedKinds& wanted, KnownKinds& known) {
  WantedKinds unsearched;
  for (const auto& [group, kinds] : wanted.by_group) {
    if (searched_.contains({group, ""})) continue;
    if (kinds.empty()) {
      searched_.emplace(group, "");
      unsearched.by_group[group];
    }
    for (const std::string& kind : kinds) {
      if (searched_.emplace(group, kind).second) unsearched.by_group[group].insert(kind);
    }
  }
  if (Result<> searched = search(unsearched); !searched) return searched;
  for (const Value crd : crds_) {
    if (wanted.has(crd)) known.add_crd(crd);
  }
  return {};
}

Result<> CrdFiles::search(const WantedKinds& wanted) {
  if (wanted.by_group.empty()) return {};
  std::vector<InputFile> candidates;
  const auto if_candidate = [&](const InputFile& file) { return may_define(file, wanted) ? &file : nullptr; };
  for (const InputFile* file : map_on_all_cores(files_, if_candidate)) {
    if (file != nullptr) candidates.push_back(*file);
  }
  ChunkReader chunks(std::move(candidates), nullptr);
  while (std::optional<Chunk> chunk = chunks.next()) {
    if (chunk->failure.empty() && !may_define(chunk->text, wanted)) continue;
    const Batch batch = parse_chunk(std::move(*chunk), {});
    if (Result<> checked = check_side_input(kCrdsFlag, batch.remarks); !checked) return checked;
    for (const Object& object : batch.objects) {
      if (object.is_crd() && wanted.has(object.root)) crds_.push_back(deep_copy(arena_, object.root));
    }
  }
  return {};
}

}  // namespace kfast
