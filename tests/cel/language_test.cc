#include <thread>
#include <vector>

#include "cel/outcome.h"
#include "cel/syntax.h"

namespace kfast::cel {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(CelSyntax, ReadsLiterals) {
  expect_outcomes({
      {"[0x1F, -9223372036854775808, - -1]", "[31, -9223372036854775808, 1]"},
      {"18446744073709551615u", "18446744073709551615"},
      {"[.5, 1e2, 1e-999]", "[0.500000, 100.000000, 0.000000]"},
      {R"('\x41\101\u00e9\n' + r'\d' + """a"b""")", "AAé\n\\da\"b"},
      {R"(b'\303\251' == bytes('é') && size(b'\xff') == 1)", "true"},
      {"[1, // one\n 2,].size() + [,].size()", "2"},
      {"1 + 2 * 3 - 4 % 3 < 7 == !!true", "true"},
      {"false ? 1 : true ? 2 : 3", "2"},
  });
}

TEST(CelSyntax, RefusesWhatTheServerRefuses) {
  for (const char* source : {"",
                             "1 +",
                             "(1",
                             "1 = 1",
                             "1.",
                             "1e",
                             "0X1",
                             "9223372036854775808",
                             "1e999",
                             "'a",
                             "'a\nb'",
                             R"('\d')",
                             R"(b'\u0041')",
                             "rb'a'",
                             "!-true",
                             "if",
                             "{'a': 1}.`a`",
                             "{'a': 1}.in",
                             "size(1,)",
                             "has(1)",
                             "[1].all(1, true)",
                             "[1].all(x, x, true)",
                             "true ? true ? 1 : 2 : 3"}) {
    EXPECT_EQ(outcome(source), "refused") << source;
  }
}

TEST(CelSyntax, SaysWhereTheFaultIs) {
  const Fault fault = Program::compile("1 + (2 ]", {}).error();
  EXPECT_EQ(fault.offset, 7U);
  EXPECT_EQ(fault.message, "expected ')' but found ']'");
}

TEST(CelSyntax, HasLimitsOfDepthAndSize) {
  EXPECT_EQ(outcome(repeated("(", kMaxExpressionDepth) + "1" + repeated(")", kMaxExpressionDepth)), "1");
  for (const std::string& deep : {repeated("(", 90'000), repeated("[", 90'000), "1" + repeated("+1", 40'000),
                                  "a" + repeated(".a", 40'000)}) {
    EXPECT_EQ(outcome(deep), "unchecked") << deep.substr(0, 9);
  }
  EXPECT_EQ(outcome("true" + repeated("&&true", 10'000)), "true");
  EXPECT_EQ(outcome("1" + repeated(" ", kMaxExpressionCharacters)), "refused");
  EXPECT_EQ(outcome("[1]" + repeated(".map(x, {x: x})", 60)), "unchecked");
}

TEST(CelTypes, AreCheckedAsByTheServer) {
  expect_outcomes({
      {"1 == 1.0", "refused"},
      {"1 < 1.5 && dyn(1) == 1.0", "true"},
      {"'a' == null", "refused"},
      {"duration('1s') == null", "false"},
      {"true ? 1 : null", "refused"},
      {"[1, 'a']", "refused"},
      {"[1, dyn(2)]", "refused"},
      {"type(1) in [int, string]", "refused"},
      {"[[1], []]", "[[1], []]"},
      {"'%s %s'.format([1, 'a'])", "1 a"},
      {"1 && true", "refused"},
      {"'a'.size", "refused"},
      {"[1]['a']", "refused"},
      {"1.all(x, true)", "refused"},
      {"[1].all(x, x)", "refused"},
      {"[1].all(x, true) && x == 1", "refused"},
      {"nothing(1)", "refused"},
      {"type(1) == int && type(ip('::1')) == net.IP", "true"},
      {"google.protobuf.Int64Value{value: 1}", "unchecked"},
  });
}

TEST(CelTypes, RefuseBadConstants) {
  for (const char* source : {"'a'.matches('(')", "'a'.find('(?=a)')", "duration('1d')", "timestamp('now')",
                             "int('a')", "'%d'.format([1.0])", "'%d'.format([1, 2])", "'%y'.format([1])"}) {
    EXPECT_EQ(outcome(source), "refused") << source;
  }
}

TEST(CelTypes, FollowTheVersionOfKubernetes) {
  const std::initializer_list<std::pair<const char*, int>> features = {{"isIP('a')", 31},
                                                                       {"format.uri()", 32},
                                                                       {"[1].all(i, v, true)", 33},
                                                                       {"isSemver('a')", 34},
                                                                       {"[1].sort()", 35}};
  for (const auto& [source, since] : features) {
    EXPECT_FALSE(Program::compile(source, {.minor_version = since - 1})) << source;
    EXPECT_TRUE(Program::compile(source, {.minor_version = since})) << source;
  }
}

TEST(CelEvaluation, ChecksArithmetic) {
  for (const char* source :
       {"9223372036854775807 + 1", "-9223372036854775808 / -1", "-(-9223372036854775808)", "1 % 0", "0u - 1u",
        "int(1e18 * 10.0)", "uint(0 - 1)", "0.0 / 0.0 < 1.0", "[1][1]", "{'a': 1}.b", "dyn(1) + 1.0"}) {
    EXPECT_EQ(outcome(source), "error") << source;
  }
}

TEST(CelEvaluation, LetsADecidingOperandOutweighFailures) {
  expect_outcomes({
      {"1 / 0 == 1 || true", "true"},
      {"1 / 0 == 1 && false", "false"},
      {"1 / 0 == 1 || false", "error"},
      {"[0, 1].exists(x, 1 / x == 1)", "true"},
      {"[0, 1].exists_one(x, 1 / x == 1)", "error"},
      {"1 / 0 in []", "false"},
      {"timestamp(0).getHours('Mars/Olympus') == 0 || true", "true"},
      {"timestamp(0).getHours('Mars/Olympus') == 0 || 1 / 0 == 1", "unchecked"},
      {"1 / 0 == 1 || timestamp(0).getHours('Mars/Olympus') != 0", "unchecked"},
  });
}

TEST(CelEvaluation, RunsLoops) {
  expect_outcomes({
      {"[1, 2, 3].filter(x, x != 2).map(x, x * 2)", "[2, 6]"},
      {"[1, 2].map(x, x > 1, [5].map(x, x + 1)[0] + x)", "[8]"},
      {"{'a': 1}.all(k, k == 'a') && [].all(x, false)", "true"},
      {"[5, 6].transformList(i, v, i > 0, i + v)", "[7]"},
      {"['a'].transformMap(i, v, v + v)", R"({0:"aa"})"},
      {"{'a': 1}.transformMapEntry(k, v, {v: k})", R"({1:"a"})"},
      {"[1, 1].transformMapEntry(i, v, {v: i})", "error"},
      {"[1, 1].existsOne(i, v, i == v)", "true"},
      {"['bb', 'a'].sortBy(s, size(s))", R"(["a", "bb"])"},
  });
}

TEST(CelEvaluation, HasOptionals) {
  expect_outcomes({
      {"{'a': {'b': 1}}.?a.b.orValue(1 / 0)", "1"},
      {"{'a': {'b': 1}}.?c.b.or([7][?0]).value()", "7"},
      {"[1][?1].value()", "error"},
      {"[?optional.none(), ?optional.of(1), 2]", "[1, 2]"},
      {"{?'a': optional.ofNonZeroValue('')}", "{}"},
      {"optional.of(1).optMap(x, x + 1).optFlatMap(x, [0, 1, 5][?x]).value()", "5"},
      {"[[1, 2].first(), [1, 2].last(), [].last()].unwrapOpt()", "[1, 2]"},
  });
}

TEST(CelEvaluation, StopsAtItsBudget) {
  const std::string hundred = "lists.range(100)";
  EXPECT_EQ(outcome(repeated(hundred + ".all(x, ", 2) + "true))"), "true");
  EXPECT_EQ(outcome(repeated(hundred + ".all(x, ", 8) + "true" + repeated(")", 8) + " || true"), "unchecked");
  EXPECT_EQ(outcome("['ab']" + repeated(".map(s, s + s)", 60)), "unchecked");
  EXPECT_EQ(outcome("['ab']" + repeated(".map(s, s.replace('', s))", 10)), "unchecked");
  EXPECT_EQ(outcome("lists.range(9223372036854775807)"), "unchecked");
}

TEST(CelEvaluation, SharesAProgramBetweenThreads) {
  const Variable variable{"n", plain(Kind::integer)};
  const Program program = Program::compile("int(string(n).find('[0-9]+')) + [1, 2].map(x, x * n).sum()",
                                           {.variables = {&variable, 1}})
                              .value();
  std::vector<std::int64_t> totals(4);
  std::vector<std::thread> threads(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) {
    threads[i] = std::thread([&, i] {
      const Datum n = Datum::of_size(i);
      for (int round = 0; round < 100; ++round) {
        Workspace workspace;
        totals[i] += program.evaluate({&n, 1}, workspace).integer();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(totals, (std::vector<std::int64_t>{0, 400, 800, 1200}));
}

}  // namespace
}  // namespace kfast::cel
