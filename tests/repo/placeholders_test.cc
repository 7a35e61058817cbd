#include "repo/placeholders.h"

#include <gtest/gtest.h>

namespace kfast::repo {
namespace {

TEST(Placeholders, OnlyFluxFormsAreVariables) {
  for (const char* text : {"${A}", "web.${DOMAIN}", "${PORT:=80}", "${A:0:3}", "${#A}", "$$${A}"})
    EXPECT_TRUE(has_variable(text)) << text;
  for (const char* text : {"$A", "$(A)", "$${A}", "${}", "${1}", "${A", "${{ env.A }}", "$"})
    EXPECT_FALSE(has_variable(text)) << text;
}

TEST(Placeholders, AVariableKeepsItsWordAndComesBackWithoutItsDefault) {
  Placeholders placeholders;
  const Placeholders::Filled filled = placeholders.fill("a-${X:=${Y}}-${Z}.b");
  EXPECT_EQ(filled.prefix, "a-");
  EXPECT_EQ(filled.suffix, ".b");
  EXPECT_FALSE(has_variable(filled.text));
  EXPECT_EQ(placeholders.fill("a-${X}-${Z}.b").text, filled.text);
  EXPECT_NE(placeholders.fill("${X}").text, placeholders.fill("${Z}").text);
  std::string message = "zq zq99z " + filled.text;
  placeholders.restore(message);
  EXPECT_EQ(message, "zq zq99z a-${X}-${Z}.b");
}

}  // namespace
}  // namespace kfast::repo
