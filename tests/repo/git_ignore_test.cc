#include "repo/git_ignore.h"

#include <gtest/gtest.h>

namespace kfast::repo {
namespace {

bool ignores(std::string_view patterns, const std::string& path, bool is_folder = false) {
  GitIgnore ignore;
  ignore.push("/top", patterns);
  return ignore.ignores("/top/" + path, is_folder);
}

TEST(GitIgnore, ANameWithoutASlashMatchesAtAnyDepth) {
  EXPECT_TRUE(ignores("*.out.yaml", "a/b/c.out.yaml"));
  EXPECT_TRUE(ignores("[a-c]?.yaml \r\n", "x/b1.yaml"));
  EXPECT_FALSE(ignores("#a.yaml\n\n", "#a.yaml"));
  EXPECT_TRUE(ignores("\\#a.yaml", "#a.yaml"));
}

TEST(GitIgnore, ASlashAnchorsThePattern) {
  EXPECT_TRUE(ignores("/a.yaml", "a.yaml"));
  EXPECT_FALSE(ignores("/a.yaml", "x/a.yaml"));
  EXPECT_TRUE(ignores("x/*.yaml", "x/a.yaml"));
  EXPECT_FALSE(ignores("x/*.yaml", "x/y/a.yaml"));
  EXPECT_FALSE(ignores("x/*.yaml", "y/x/a.yaml"));
}

TEST(GitIgnore, AFinalSlashIsForFolders) {
  EXPECT_TRUE(ignores("out/", "x/out", true));
  EXPECT_FALSE(ignores("out/", "x/out"));
}

TEST(GitIgnore, TwoStarsStandForFolders) {
  EXPECT_TRUE(ignores("**/a.yaml", "a.yaml"));
  EXPECT_TRUE(ignores("x/**/a.yaml", "x/y/z/a.yaml"));
  EXPECT_TRUE(ignores("x/**", "x/y/a.yaml"));
  EXPECT_FALSE(ignores("x/**", "x", true));
}

TEST(GitIgnore, ManyStarsEndSoon) {
  std::string pattern;
  std::string path;
  for (int i = 0; i < 100; ++i) {
    pattern += "**/a/";
    path += "a/a/";
  }
  EXPECT_FALSE(ignores(pattern + "b", path + "c"));
}

TEST(GitIgnore, TheLastPatternAndTheInnermostFileWin) {
  EXPECT_FALSE(ignores("*.yaml\n!a.yaml", "a.yaml"));
  EXPECT_TRUE(ignores("!a.yaml\n*.yaml", "a.yaml"));
  GitIgnore ignore;
  ignore.push("/top", "*.yaml");
  ignore.push("/top/x", "!/a.yaml");
  EXPECT_FALSE(ignore.ignores("/top/x/a.yaml", false));
  EXPECT_TRUE(ignore.ignores("/top/x/b.yaml", false));
}

}  // namespace
}  // namespace kfast::repo
