#include "support/trees.h"
#include "value/edit.h"
#include "value/json_reader.h"

namespace kfast {
namespace {

TEST(Json, EscapesAsTheAnnotationDoes) {
  EXPECT_EQ(to_json(Value::of_string("<&>\"\\/\b\x01\x7fé\xe2\x80\xa8")),
            "\"\\u003c\\u0026\\u003e\\\"\\\\/\\b\\u0001\x7fé\\u2028\"");
}

TEST(Json, LastDuplicateWinsAndBigNumbersSurvive) {
  const auto document = JsonDocument::parse(R"({"a":1,"\u0061":[1.0,1e30,99999999999999999999,"\n"]})");
  EXPECT_EQ(to_json(document->root()), R"({"a":[1,1e+30,100000000000000000000,"\n"]})");
}

TEST(Json, NumberTooSmallForADoubleIsZero) {
  EXPECT_EQ(to_json(JsonDocument::parse("[1e-999]")->root()), "[0]");
}

TEST(Json, RefusesWhatIsNotJson) {
  for (const char* text :
       {"", "{", "[1,]", "[01]", "[1.]", "[tru]", R"({"a" 1})", "{} {}", "[\"\xff\"]", R"(["\q"])"}) {
    EXPECT_FALSE(JsonDocument::parse(text)) << text;
  }
  EXPECT_FALSE(JsonDocument::parse(std::string(5000, '[') + std::string(5000, ']')));
}

TEST(Edit, LeavesTheOriginalAlone) {
  Trees yaml;
  const Value original = yaml("{a: {b: 1}, c: null}");
  EXPECT_EQ(with(yaml.arena, original, {"a", "x", "z"}, Value::of_integer(2)),
            yaml("{a: {b: 1, x: {z: 2}}, c: null}"));
  EXPECT_EQ(with(yaml.arena, original, {"missing", "key"}, {}), original);
  EXPECT_EQ(without_nulls(yaml.arena, original), yaml("{a: {b: 1}}"));
}

}  // namespace
}  // namespace kfast
