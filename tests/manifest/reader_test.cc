#include "manifest/reader.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "support/trees.h"

namespace kfast {
namespace {

// Each object as `line name` and each remark as `line:column message`, objects first.
std::string read_all(const std::string& bytes, std::string_view selector = "") {
  ChunkReader chunks({{InputFile::Kind::url, "http://files/app.yaml"}},
                     [&](const std::string&, const std::stop_token&) { return bytes; });
  const Manifests manifests =
      read_manifests(chunks, Selector::parse(selector).value(), AfterFault::stop_at_syntax_error);
  std::vector<std::string> parts;
  for (const Object& object : manifests.objects)
    parts.push_back(fmt::format("{} {}", object.location().line, object.name()));
  for (const Batch::Remark& remark : manifests.remarks) {
    const Finding& finding = remark.finding;
    parts.push_back(fmt::format("{}:{} {} {}", finding.location.line, finding.location.column,
                                finding.message, finding.hint));
  }
  return join(parts, ", ");
}

std::string object_named(std::string_view name, std::string_view labels = "") {
  return fmt::format("apiVersion: v1\nkind: X\nmetadata: {{name: {}, labels: {{{}}}}}\n", name, labels);
}

TEST(Reader, LinesCountFromTheTopOfTheFile) {
  EXPECT_EQ(read_all("# top\n---\n" + object_named("a") + "--- # note\nnull\n---\n" + object_named("b") +
                     "...\n" + object_named("c")),
            "3 a, 9 b, 13 c");
  std::string many;
  for (int i = 0; i < 5000; ++i) many += object_named("m") + "---\n";
  EXPECT_TRUE(read_all(many + object_named("last")).ends_with("19997 m, 20001 last"));
}

TEST(Reader, FilesAsPeopleSaveThemReadLikeCleanOnes) {
  const std::string clean = object_named("a") + "---\n" + object_named("b");
  std::string windows = "\xef\xbb\xbf" + clean;
  replace_all(windows, "\n", "\r\n");
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char c : clean) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& saved : {windows, little, big, clean.substr(0, clean.size() - 1)})
    EXPECT_EQ(read_all(saved), "1 a, 5 b");
}

TEST(Reader, TakesJsonInARowAndFallsBackToYaml) {
  const std::string json = R"({"apiVersion":"v1","kind":"X","metadata":{"name":"j"}})";
  EXPECT_EQ(read_all(json + json + "\n" + json), "1 j, 1 j, 2 j");
  EXPECT_EQ(read_all(json + "\n---\n" + object_named("y1")), "1 j, 3 y1");
  EXPECT_EQ(read_all("{apiVersion: v1, kind: X, metadata: {name: flow}}"), "1 flow");
  EXPECT_TRUE(read_all(json + json + "\n{\"a\": tru}" + json).starts_with("1 j, 1 j, 2:7 invalid JSON"));
}

TEST(Reader, FlattensListsLevelByLevel) {
  EXPECT_EQ(read_all("apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: XList, items: [{metadata: "
                     "{name: inner}}]}\n"
                     "- {apiVersion: v1, kind: X, metadata: {name: outer}}\n"),
            "5 outer, 4 inner");
}

TEST(Reader, NamesEverydayCauses) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"a:\n\tb: 1\n", "2:1 a tab is used"},
      {"a: 1\nb: {{ .Values.b }}\n", "2:4 an unrendered {{ template }}"},
      {"{{- if .Values.on }}\na: 1\n", "1:1 an unrendered {{ template }}"},
      {"a: 1\nb: caf\xe9\n", "2:7 not valid UTF-8"},
      {"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> topic\n", "2:1 a merge conflict marker"},
      {std::string("a\0:\0", 4), "1:2 a zero byte"},
      {"replicas: 1\n", "1:1 not a Kubernetes object"},
      {object_named("cut") + "-----BEGIN CERTIFICATE-----\n", "4:1 only a comment may follow"},
      {"a: " + std::string(kMaxDocumentBytes + (1 << 20), 'x'), "1:1 this document is larger than the limit"},
  };
  for (const auto& [text, cause] : cases) EXPECT_EQ(read_all(text).substr(0, std::strlen(cause)), cause);
}

TEST(Reader, WarnsOfDuplicateKeysButNotOfOverriddenMergeKeys) {
  EXPECT_EQ(read_all(object_named("a") + "x: 1\nx: 2\n"),
            "1 a, 5:1 duplicate key \"x\": it overrides the one at http://files/app.yaml:4:1 ");
  EXPECT_EQ(read_all(object_named("a") + "<<: {x: 1}\nx: 2\n"), "1 a");
}

TEST(Reader, ARepeatedKindOrMetadataHidesAnObject) {
  const auto seams = [](std::string text, std::string_view selector = "") {
    std::vector<std::int64_t> lines;
    const Batch batch = parse_chunk({{"a.yaml", 1, 1}, std::move(text)}, Selector::parse(selector).value());
    for (const Batch::Remark& remark : batch.remarks) {
      if (remark.hides_objects) lines.push_back(remark.finding.location.line);
    }
    return fmt::format("{}", fmt::join(lines, " "));
  };
  const std::string list = "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: X\n";
  EXPECT_EQ(seams(object_named("a") + object_named("b") + object_named("c")), "4 7");
  EXPECT_EQ(seams(object_named("a") + object_named("b"), "tier=web"), "4");
  EXPECT_EQ(seams(object_named("a") + "metadata: {name: b}\n"), "4");
  EXPECT_EQ(seams(list + list), "6");
  EXPECT_EQ(seams(list + "  apiVersion: v1\n  kind: Z\n"), "6");
  EXPECT_EQ(seams(object_named("a") + "spec: {kind: a, kind: b}\nspec: {}\n"), "");
}

TEST(Selector, KeepsWhatItLeavesOutApart) {
  ChunkReader chunks({{InputFile::Kind::url, "http://files/app.yaml"}},
                     [](const std::string&, const std::stop_token&) {
                       return object_named("a", "tier: web") + "---\n" + object_named("b");
                     });
  const Manifests manifests = read_manifests(chunks, Selector::parse("tier").value(), AfterFault::read_on);
  ASSERT_EQ(manifests.unselected.size(), 1U);
  EXPECT_EQ(manifests.unselected[0].name(), "b");
}

TEST(Selector, FiltersByLabels) {
  const std::string text = object_named("a", "tier: web, rank: '7'") + "---\n" + object_named("b");
  for (const char* selector : {"tier=web", "tier in (db, web)", "rank>5", "tier,rank<8"})
    EXPECT_EQ(read_all(text, selector), "1 a");
  for (const char* selector : {"tier!=web", "!tier", "tier notin (web)"})
    EXPECT_EQ(read_all(text, selector), "5 b");
  for (const char* selector : {"tier in web", "a=b c", "rank>x", "=", "a,"})
    EXPECT_FALSE(Selector::parse(selector)) << selector;
}

TEST(Paths, UrlsAreNamedWithoutTheirSecrets) {
  EXPECT_EQ((InputFile{InputFile::Kind::url, "https://me:pass@host/a.yaml?token=x"}.name()),
            "https://host/a.yaml");
}

TEST(Paths, FoldersThatStayUnreadAreNamed) {
  namespace fs = std::filesystem;
  const fs::path top = fs::path(testing::TempDir()) / fmt::format("unread-{}", getpid());
  for (const char* name : {"app.yaml", "sub/deep/a.yaml", "docs/a.md", ".github/a.yml"}) {
    fs::create_directories((top / name).parent_path());
    std::ofstream(top / name) << object_named("a");
  }
  fs::create_directory_symlink("sub", top / "link");
  const auto read = [&](const Input& input) {
    ChunkReader chunks(expand_paths(input).value(), {});
    return read_manifests(chunks, {}, AfterFault::read_on);
  };
  const Manifests flat = read({.paths = {top}});
  EXPECT_EQ(flat.unread_folders, (std::vector<std::string>{top / "link", top / "sub"}));
  EXPECT_TRUE(flat.remarks.empty());
  EXPECT_EQ(read({.paths = {top, top / "sub/deep"}}).unread_folders, std::vector<std::string>{top / "link"});
  const Manifests deep = read({.paths = {top}, .recursive = true});
  fs::remove_all(top);
  EXPECT_TRUE(deep.unread_folders.empty());
  ASSERT_EQ(deep.remarks.size(), 1U);
  EXPECT_TRUE(deep.remarks[0].hides_objects);
  EXPECT_EQ(deep.remarks[0].finding.location.file, top / "link");
}

}  // namespace
}  // namespace kfast
