#include "manifest/secrets.h"

#include <fmt/core.h>

#include "base/text.h"
#include "support/trees.h"

namespace kfast {
namespace {

TEST(Secrets, EverySpellingOfAValueIsMasked) {
  Trees yaml;
  const SecretMask mask(yaml("{kind: Secret, stringData: {a: 'pa\"ssword', b: a}, data: {c: aHVudGVyMg==}}"));
  EXPECT_EQ(mask.message(R"(bad pa\"ssword cGEic3N3b3Jk hunter2 "a")"), R"(bad *** *** *** "***")");
}

TEST(Secrets, AKeyThatMayHoldAValueIsMaskedHoweverItIsQuoted) {
  Trees yaml;
  const std::string long_key = "token:" + std::string(90, 'x') + "tail";
  const SecretMask mask(
      yaml(fmt::format("{{stringData: {{'pin:1<2', '{}', good: {{inner: 1}}}}}}", long_key)));
  EXPECT_EQ(mask.message(R"(data[pin:1<2]: "pin:1\u003c2")"), R"(data[***]: "***")");
  EXPECT_EQ(mask.message(in_quotes(long_key)), "\"***\"");
  EXPECT_EQ(mask.message("cut at " + long_key.substr(0, 30)), "cut at ***");
  EXPECT_EQ(mask.path("stringData.good.inner"), "stringData.good.***");
  EXPECT_EQ(mask.key("good"), "good");
  EXPECT_EQ(mask.key("overridden"), "***");
}

TEST(Secrets, ADiffShowsOnlyWhatIsKnownToBeHarmless) {
  Trees yaml;
  const Value secret = yaml(R"({kind: Secret, type: Opaque, immutable: x, token: x, stringdata: {a: x},
      data: {good: x, 'bad:x': x}, stringData: {url: long-enough},
      metadata: {name: db, data: {a: x}, labels: {app: shop, b: x y}, finalizers: [a/b, {c: x}],
                 annotations: {owner: our team, copy: see long-enough, map: {a: x}}}})");
  EXPECT_EQ(masked_secrets(yaml.arena, {}, secret).second,
            yaml(R"({kind: Secret, type: Opaque, immutable: '***', token: '***', stringdata: '***',
      data: {good: '***', '*** (key 1)': '***'}, stringData: {url: '***'},
      metadata: {name: db, data: '***', labels: {app: shop, b: '***'}, finalizers: [a/b, '***'],
                 annotations: {owner: our team, copy: '***', map: '***'}}})"));
}

TEST(Secrets, ValuesThatSlippedAmongLabelsOrAnnotationsAreHidden) {
  Trees yaml;
  const Value written = yaml("{metadata: {labels: {stringData: null, password: hunter2}}}");
  const Value stored = yaml("{metadata: {labels: {password: hunter2}, creationTimestamp: hunter3}}");
  EXPECT_EQ(masked_secrets(yaml.arena, {}, stored, written).second,
            yaml("{metadata: {labels: {password: '***'}, creationTimestamp: '***'}}"));
  EXPECT_EQ(SecretMask(written).message("bad hunter2"), "bad ***");
}

TEST(Secrets, ThePasswordOfAUrlIsMaskedOnItsOwnAndOtherTextStays) {
  Trees yaml;
  const SecretMask mask(yaml("{stringData: {url: 'postgres://app:hunter2@db/shop'}}"));
  EXPECT_EQ(mask.text("postgres refused hunter2, got &{28P01}"), "postgres refused ***, got &{28P01}");
}

TEST(Secrets, AMisspeltKindStillCounts) {
  Trees yaml;
  EXPECT_TRUE(resembles_secret({}, "v1", "secret"));
  EXPECT_TRUE(resembles_secret(yaml("{data: {}}"), "v1", "Secrte"));
  EXPECT_FALSE(resembles_secret(yaml("{data: {}}"), "v1", "ConfigMap"));
  EXPECT_FALSE(resembles_secret({}, "external-secrets.io/v1", "SecretStore"));
}

}  // namespace
}  // namespace kfast
