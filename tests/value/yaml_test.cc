#include "base/result.h"
#include "base/text.h"
#include "support/trees.h"
#include "value/block_yaml_reader.h"
#include "value/yaml_writer.h"

namespace kfast {
namespace {

std::string refusal_of(const std::string& yaml) {
  Arena arena;
  TreeBuilder builder(arena);
  const Parsed<Value> value = read_yaml(yaml, 0, builder);
  return value ? "" : value.error().message;
}

TEST(Yaml, ReadsKubectlsDialect) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"[y, No, ON, yEs, ~, Null, '', 'no']", R"([true,false,true,"yEs",null,null,"","no"])"},
      {"[0755, 0o17, 0x1F, 0b101, 1_000, +5, 089, -0x10]", "[493,15,31,5,1000,5,89,-16]"},
      {"[1e3, .5, 1., 123456e78, 1e-7, 1e21, 1e999]", R"([1000,0.5,1,1.23456e+83,1e-7,1e+21,"1e999"])"},
      {"[9223372036854775807, 18446744073709551615]", "[9223372036854775807,18446744073709552000]"},
      {"[1:30, =, 2001-01-01, 1.2.3, 0x]", R"(["1:30","=","2001-01-01","1.2.3","0x"])"},
      {"[!!str 1, !!int '2', !!float 3, !!binary YWI=, !own 4]", R"(["1",2,3,"ab","4"])"},
      {"{on: a, 0x10: b, 1.50: c, 1e7: d}", R"({"1.5":"c","16":"b","1e+07":"d","true":"a"})"},
      {"[&a {x: 1, k: 1}, &b {x: 2, z: 2}, {k: 0, <<: [*a, *b], z: 3}]",
       R"([{"k":1,"x":1},{"x":2,"z":2},{"k":1,"x":1,"z":3}])"},
  };
  Trees yaml;
  for (const auto& [text, json] : cases) EXPECT_EQ(to_json(yaml(text)), json) << text;
}

TEST(Yaml, RefusesWhatJsonCannotHold) {
  for (const char* text : {"a: .inf", "~: a", "[a]: b", "a: !!int x", "a: *unknown", "&a [*a]", "<<: 1"}) {
    EXPECT_NE(refusal_of(text), "") << text;
  }
}

TEST(Yaml, RefusesPastItsLimits) {
  std::string bomb = "- &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("- &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_EQ(refusal_of(bomb), "aliases expand past the limit of 16 MiB");
  EXPECT_TRUE(contains(refusal_of(std::string(200'000, '[')), "limit of 256 levels"));
  EXPECT_EQ(refusal_of(std::string(256, '[') + std::string(256, ']')), "");
  EXPECT_TRUE(contains(
      refusal_of(std::string(70, '[') + join(std::vector<std::string>(2 * kMaxDeepFlowValues, "1"), ",")),
      "brackets"));
}

TEST(Yaml, OffsetsCountBytes) { EXPECT_EQ(Trees()("é: 😀\nb: 1").find("b")->key.offset(), 9U); }

TEST(Yaml, FastPathTakesWhatChartsWriteAndNothingDoubtful) {
  Trees yaml;
  TreeBuilder builder(yaml.arena);
  const auto fast = [&](std::string_view text) {
    return BlockYamlReader(text, builder).read(0, text.size());
  };
  for (const char* text : {"a:\n- b: [1, 'c']\n  d: |\n    é\n\n# end\n", "a: long\n  line\nb: {}\n"})
    EXPECT_EQ(fast(text), yaml(text));
  for (const char* text :
       {"a: &x 1\n", "a: 1\na: 2\n", "a:\tb\n", "a: b: c\n", "a: >\n b\n", "on: 1\n", "<<: {}\n"}) {
    EXPECT_FALSE(fast(text).exists()) << text;
  }
}

TEST(Yaml, WritesAsKubectlDoes) {
  EXPECT_EQ(to_yaml(Trees()(R"({a10: [{b: "on"}], a9: "x\n", B: "1:30", _z: {}})")),
            "_z: {}\nB: \"1:30\"\na9: |\n  x\na10:\n- b: \"on\"\n");
}

}  // namespace
}  // namespace kfast
