#include "node/root.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/files.h"

namespace kfast::node {
namespace {

namespace fs = std::filesystem;

// The root is a folder beside the file `outside`.
class RootTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(top + "/etc/deep");
    ASSERT_TRUE(write_file(folder.path() + "/outside", "outside"));
    ASSERT_TRUE(write_file(top + "/etc/inside", "inside"));
  }

  std::string read(std::string_view path) {
    const std::optional<HostFile> file = Root::open(top, findings)->read(path);
    return file ? file->text : "nothing";
  }

  TemporaryFolder folder = *TemporaryFolder::create("kfast-root-");
  std::string top = folder.path() + "/root";
  Findings findings;
};

TEST_F(RootTest, LinksResolveInsideTheRoot) {
  fs::create_symlink("/etc/deep", top + "/folder");
  const std::vector<std::pair<std::string, std::string>> cases = {{"/etc/inside", "inside"},
                                                                  {"inside", "inside"},
                                                                  {"../../../etc/inside", "inside"},
                                                                  {"/folder/../inside", "inside"},
                                                                  {"../../outside", "nothing"},
                                                                  {folder.path() + "/outside", "nothing"},
                                                                  {"/missing/../../outside", "nothing"},
                                                                  {"/dev/null", ""},
                                                                  {"../dev/null", ""}};
  for (const auto& [target, text] : cases) {
    fs::create_symlink(target, top + "/etc/link");
    EXPECT_EQ(read("/etc/link"), text) << target;
    fs::remove(top + "/etc/link");
  }
  EXPECT_TRUE(findings.about(nullptr).empty());
}

TEST_F(RootTest, SaysWhatItCannotRead) {
  fs::create_symlink("circle", top + "/circle");
  ASSERT_EQ(mkfifo((top + "/pipe").c_str(), 0600), 0);
  ASSERT_TRUE(write_file(top + "/huge", ""));
  fs::resize_file(top + "/huge", 5 << 20);
  for (const char* path : {"/circle", "/etc", "/huge", "/pipe"}) EXPECT_EQ(read(path), "nothing");
  std::string causes;
  for (const Finding& note : findings.about(nullptr)) causes += note.message.substr(note.message.rfind(':'));
  EXPECT_EQ(causes,
            ": its links go in circles: it is not a regular file: it is larger than 4 MiB: it is not a "
            "regular file");
}

}  // namespace
}  // namespace kfast::node
