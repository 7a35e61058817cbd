#include "report/jsonpath.h"

#include "support/trees.h"

namespace kfast {
namespace {

TEST(JsonPath, RendersAsKubectlDoes) {
  Trees yaml;
  const Value object =
      yaml("{a.b: dotted, items: [{name: x, size: 1, on_: true}, {name: z, size: 2, map: {k: [1]}}]}");
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"{.items[*].name}", "x z"},
      {R"({range .items[*]}{.name}={.size}{"\n"}{end}.)", "x=1\nz=2\n."},
      {R"({.a\.b} {['a\.b']})", "dotted dotted"},
      {"{.items[-1].map} {.missing}", R"({"k":[1]} )"},
      {R"({.items[?(@.name=="z")].size}{.items[?(@.size<2)].name}{.items[?(@.on_)].size})", "2x1"},
      {"{..name} {.items[0:1]['name','size']}", "x z x 1"},
  };
  for (const auto& [text, rendered] : cases)
    EXPECT_EQ(JsonPath::parse(text).value().render(object).value(), rendered);
  for (const char* text : {"", "{.a", "{end}", "{name}", "{.a[x]}", "{.a[?(@.b=1)]}"})
    EXPECT_FALSE(JsonPath::parse(text)) << text;
  EXPECT_FALSE(JsonPath::parse("{.items[2]}")->render(object));
  EXPECT_FALSE(JsonPath::parse("{.missing}")->render(object, true));
}

}  // namespace
}  // namespace kfast
