#include "base/text.h"

#include <gtest/gtest.h>

#include "base/encoding.h"
#include "base/spelling.h"
#include "base/spool.h"
#include "base/time.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

TEST(Text, PrintableEscapesWhatCouldDriveATerminal) {
  EXPECT_EQ(printable("é\n\x1b[2J\xff\xc2\x9b"), "é\\n\\u001b[2J\\xff\\u009b");
}

TEST(Text, ShorteningKeepsCharactersWhole) { EXPECT_EQ(shortened("ééééééééé", 8), "éé...é"); }

TEST(Text, NearestNameIsNearOrNothing) {
  const std::vector<std::string_view> names = {"replicas", "selector", "type"};
  EXPECT_EQ(nearest_name("tpye", names), "type");
  EXPECT_EQ(nearest_name("Replica", names), "replicas");
  EXPECT_EQ(nearest_name("colour", names), "");
}

TEST(Encoding, Base64IsAsStrictAsTheServer) {
  EXPECT_EQ(decode_base64("YW\nI="), "ab");
  EXPECT_EQ(decode_base64(encode_base64(std::string("\0\xff", 2))), std::string("\0\xff", 2));
  for (const char* text : {"YWI", " YWI=", "Y=I=", "YW-="}) EXPECT_FALSE(decode_base64(text)) << text;
}

TEST(Encoding, UrlPartsCannotLeaveTheirPlace) {
  EXPECT_EQ(encode_url_part("a/b?c=d#é"), "a%2Fb%3Fc%3Dd%23%C3%A9");
}

TEST(Time, ReadsDurationsAndTimestamps) {
  EXPECT_EQ(parse_duration("1h1.5m"), 1h + 90s);
  EXPECT_FALSE(parse_duration("5"));
  EXPECT_EQ(parse_timestamp("1970-01-02T01:00:00.5+01:00")->seconds.time_since_epoch(), 24h);
  EXPECT_FALSE(parse_timestamp("2030-02-30T00:00:00Z"));
}

TEST(Spool, KeepsOrderAcrossMemoryAndFile) {
  Spool spool;
  const std::vector<std::string> records = {"first", "", std::string(9 << 20, 'x'), "", "last"};
  for (const std::string& record : records) ASSERT_TRUE(spool.push(record));
  for (const std::string& record : records) EXPECT_TRUE(spool.pop().value() == record);
  EXPECT_FALSE(spool.pop().value());
}

}  // namespace
}  // namespace kfast
