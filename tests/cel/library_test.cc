#include "cel/moment.h"
#include "cel/outcome.h"

namespace kfast::cel {
namespace {

TEST(CelLibrary, Strings) {
  expect_outcomes({
      {"[size('aéb'), 'aéb'.indexOf('b'), 'abab'.lastIndexOf('ab', 1), 'a'.indexOf('a', 9)]",
       "[3, 2, 0, -1]"},
      {"'aéb'.charAt(1) + 'aéb'.substring(1, 3) + 'aÉ'.upperAscii() + '\\u00a0 x\\n'.trim()", "éébAÉx"},
      {"'ab'.substring(3)", "error"},
      {"'ab'.replace('', '-') + 'aaa'.replace('a', 'b', 2)", "-a-b-bba"},
      {"'a,b,'.split(',') + 'éb'.split('') + 'a,b,c'.split(',', 2) + ''.split('')",
       R"(["a", "b", "", "é", "b", "a", "b,c"])"},
      {"['a', 'b'].join('-') + strings.quote('\"')", R"(a-b"\"")"},
      {"'%d%% %x %X %b %.2f %e'.format([5, -255, 'j', true, 1234.567, 0.00012])",
       "5% -ff 6A 1 1,234.57 1.200000×10⁻⁰⁴"},
      {"[string(1e6), string(100000.0), string(0.00001)]", R"(["1e+06", "100000", "1e-05"])"},
      {"int('+1') + int(uint('2')) + int(double('1.5e1'))", "18"},
      {"int('1' + 'x')", "error"},
  });
}

TEST(CelLibrary, Includes) {
  expect_outcomes({
      {"[[1, 2].includes(2), [1, 2].includes(3), [].includes(1), [[1]].includes([1])]",
       "[true, false, false, true]"},
      {"['ab'.includes('ab'), 'ab'.includes('a'), 1.includes('a')]", "[true, false, false]"},
  });
  EXPECT_FALSE(Program::compile("[1].includes(1)", {.minor_version = 36}));
  EXPECT_TRUE(Program::compile("[1].includes(1)", {.minor_version = 37}));
}

TEST(CelLibrary, BindsOnlyWhereTheEnvironmentAllows) {
  const std::string_view source = "cel.bind(a, 2, cel.bind(unused, 1 / 0, cel.bind(a, a + 1, a * a)))";
  EXPECT_EQ(outcome(source), "refused");
  const Compiled<Program> program = Program::compile(source, {.has_bind = true});
  ASSERT_TRUE(program);
  Workspace workspace;
  EXPECT_EQ(program->evaluate({}, workspace).integer(), 9);
}

TEST(CelLibrary, Patterns) {
  expect_outcomes({
      {"'xay'.matches('(?<name>a)') && !'xay'.matches('^a')", "true"},
      {"'a12b3'.find('[0-9]+') + 'a'.find('b')", "12"},
      {"'a12b3'.findAll('[0-9]*')", R"(["", "12", "3"])"},
      {"'aaa'.findAll('a', 2)", R"(["a", "a"])"},
      {"'a'.matches('[' + 'a]')", "true"},
      {"'a'.matches('[' + 'a')", "error"},
  });
}

TEST(CelLibrary, ListsAndSets) {
  expect_outcomes({
      {"[[1, 3, 2].max(), [1, 3, 2].min(), [1, 2].sum(), [7, 7].indexOf(7), [7, 7].lastIndexOf(7)]",
       "[3, 1, 3, 0, 1]"},
      {"['a', 'b'].isSorted() && ![2, 1].isSorted()", "true"},
      {"type([0.5].filter(x, false).sum())", "double"},
      {"[1].filter(x, false).min()", "error"},
      {"sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [])", "true"},
      {"[[3, 1], [1, 2]].flatten().distinct().sort().reverse().slice(0, 2)", "[3, 2]"},
  });
}

TEST(CelLibrary, Times) {
  expect_outcomes({
      {"timestamp('2020-02-28T23:00:00.5+02:00') + duration('25h')", "2020-03-01T00:00:00.5+02:00"},
      {"timestamp(86400) - timestamp('1970-01-01T00:00:00.25Z')", "86399.75s"},
      {"[timestamp(-1)].map(t, [t.getFullYear(), t.getMonth(), t.getDate(), t.getDayOfWeek(), "
       "t.getDayOfYear()])",
       "[[1969, 11, 31, 3, 364]]"},
      {"[timestamp(0).getMinutes('-00:20'), duration('1.5s').getMilliseconds()]", "[40, 1500]"},
      {"timestamp('2020-07-01T00:00:00Z').getHours('Europe/Oslo')", "2"},
      {"timestamp(0).getHours('../zoneinfo/UTC')", "unchecked"},
      {"timestamp('9999-12-31T23:59:59Z') + duration('1s')", "error"},
  });
  EXPECT_EQ(parse_duration_field("1 week 1d"), parse_duration_field("192h"));
  EXPECT_EQ(parse_duration_field("-1.5d"), parse_duration_field("120h"));
  EXPECT_FALSE(parse_duration_field("3 months"));
}

TEST(CelLibrary, Urls) {
  expect_outcomes({
      {"[url('HTTP://u:p@[::1]:80/a b#f')].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort(), "
       "u.getEscapedPath()])",
       R"([["http", "[::1]:80", "::1", "80", "/a%20b"]])"},
      {"url('/?x=1&x=a+b&y').getQuery()", R"({"x":["1", "a b"], "y":[""]})"},
      {"['a:b', '/p', '*', 'p', 'h://a#f', 'h://a:b', '/%zz', ''].filter(u, isURL(u))",
       R"(["a:b", "/p", "*"])"},
      {"url('p')", "error"},
      {"isURL('h://[1.2.3.4]')", "unchecked"},
  });
}

TEST(CelLibrary, Networks) {
  expect_outcomes({
      {"['1.2.3.4', '::1', '01.2.3.4', '::ffff:1.2.3.4', 'fe80::1%a'].filter(a, isIP(a))",
       R"(["1.2.3.4", "::1"])"},
      {"ip.isCanonical('::1:2') && !ip.isCanonical('FE80::1')", "true"},
      {"['8.8.8.8', '10.0.0.1', '127.0.0.1', '169.254.0.1', 'ff02::1', '::'].filter(a, "
       "ip(a).isGlobalUnicast())",
       R"(["8.8.8.8", "10.0.0.1"])"},
      {"string(cidr('10.1.2.3/8').masked()) + ' ' + string(cidr('10.1.2.3/8').ip())", "10.0.0.0/8 10.1.2.3"},
      {"cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('0.0.0.0/0').containsIP('::1')", "true"},
      {"cidr('10.0.0.0')", "error"},
  });
}

TEST(CelLibrary, Quantities) {
  expect_outcomes({
      {"quantity('1Gi') == quantity('1024Mi') && quantity('1G').isLessThan(quantity('1Gi'))", "true"},
      {"['1', '1.5k', '1Gi', '1.0', '1000m', '1.5Gi', '1Pi'].filter(q, quantity(q).isInteger())",
       R"(["1", "1.5k", "1Gi"])"},
      {"quantity('1k').add(2).sub(quantity('1')).asInteger() + sign(quantity('-1m'))", "1000"},
      {"quantity('250m').asApproximateFloat()", "0.25"},
      {"quantity('1K')", "error"},
      {"quantity('12E').sub(9000000000000000000).isInteger()", "false"},
      {"quantity('2') == quantity('1').add(1)", "error"},
      {"quantity('1e99') == quantity('1e98')", "unchecked"},
  });
}

TEST(CelLibrary, Versions) {
  expect_outcomes({
      {"['1.2.3-a.1+b', '1.2', 'v1.2.3', '1.2.3-01', '01.2.3'].filter(v, isSemver(v))", R"(["1.2.3-a.1+b"])"},
      {"semver('v01.2', true) == semver('1.2.0+b') && semver('1.2.3').minor() == 2", "true"},
      {"['1.0.0-10', '1.0.0-a', '1.0.0-2.a', '1.0.0', '0.10.0'].map(v, "
       "semver(v).compareTo(semver('1.0.0-2')))",
       "[1, 1, 1, 1, -1]"},
  });
}

TEST(CelLibrary, AnswersAsOlderServersDo) {
  const std::initializer_list<std::pair<const char*, int>> mended = {
      {"''.indexOf('a') == -1", 32},
      {"'a'.indexOf('a', 1) == -1", 32},
      {"cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')", 33},
      {"''.lastIndexOf('a') == -1", 34}};
  for (const auto& [source, since] : mended) {
    for (const int minor : {since - 1, since}) {
      Workspace workspace(Workspace::kDefaultBudget, minor);
      EXPECT_EQ(Program::compile(source, {}).value().evaluate({}, workspace).is_true(), minor == since)
          << source;
    }
  }
}

TEST(CelLibrary, NamedFormats) {
  expect_outcomes({
      {"['a-b', 'a-', 'A', 'a.b'].filter(s, !format.dns1123Label().validate(s).hasValue())", R"(["a-b"])"},
      {"['a.b-', 'a..b'].filter(s, !format.dns1123SubdomainPrefix().validate(s).hasValue())", R"(["a.b-"])"},
      {"['a.b/C_d', '/a', 'a/b/c'].filter(s, !format.qualifiedName().validate(s).hasValue())",
       R"(["a.b/C_d"])"},
      {"format.named('date').value().validate('2021-02-29').value()", R"(["not a date"])"},
      {"format.named('colour').hasValue()", "false"},
  });
}

}  // namespace
}  // namespace kfast::cel
