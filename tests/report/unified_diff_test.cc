#include "report/unified_diff.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"

namespace kfast {
namespace {

std::string one_line_each(std::string_view letters) {
  std::string text;
  for (const char letter : letters) text += {letter, '\n'};
  return text;
}

std::string hunks_for(std::string_view before, std::string_view after) {
  return join(unified_hunks(one_line_each(before), one_line_each(after)), "|");
}

TEST(UnifiedDiff, HunksAreThoseOfDiff) {
  EXPECT_EQ(hunks_for("ab", "ab"), "");
  EXPECT_EQ(hunks_for("", "a"), "@@ -0,0 +1 @@|+a");
  EXPECT_EQ(hunks_for("abab", "ababab"), "@@ -2,3 +2,5 @@| b| a| b|+a|+b");
  EXPECT_EQ(hunks_for("x123456y", "X123456Y"), "@@ -1,8 +1,8 @@|-x|+X| 1| 2| 3| 4| 5| 6|-y|+Y");
  EXPECT_EQ(hunks_for("x1234567y", "1234567"), "@@ -1,4 +1,3 @@|-x| 1| 2| 3|@@ -6,4 +5,3 @@| 5| 6| 7|-y");
}

TEST(UnifiedDiff, HunksTurnOneTextIntoTheOther) {
  std::mt19937 random(1);
  const auto letters = [&] {
    std::string text(random() % 30, ' ');
    for (char& letter : text) letter = static_cast<char>('a' + random() % 3);
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string before = letters();
    const std::string after = letters();
    std::string patched;
    std::size_t at = 0;
    for (const std::string& line : unified_hunks(one_line_each(before), one_line_each(after))) {
      if (line[0] == '@') {
        while (static_cast<int>(at) + 1 < std::stoi(line.substr(4))) patched += before[at++];
        continue;
      }
      if (line[0] != '-') patched += line[1];
      ASSERT_TRUE(line[0] == '+' || before.at(at++) == line[1]);
    }
    ASSERT_EQ(patched + before.substr(at), after) << before;
  }
}

}  // namespace
}  // namespace kfast
