#include "base/quantity.h"

#include <gtest/gtest.h>

namespace kfast {
namespace {

Quantity quantity(std::string_view text) { return Quantity::parse(text).value(); }

TEST(Quantity, ComparesByValue) {
  EXPECT_EQ(quantity("0.5"), quantity("500m"));
  EXPECT_EQ(quantity("1024Mi"), quantity("1Gi"));
  EXPECT_EQ(quantity("1.5Ki"), quantity("1536"));
  EXPECT_EQ(quantity("1e3"), quantity("1k"));
  EXPECT_EQ(quantity("12E-3"), quantity("12m"));
  EXPECT_LT(quantity("1G"), quantity("1Gi"));
  EXPECT_LT(quantity("-1"), quantity("1n"));
}

TEST(Quantity, RoundsAwayFromZero) {
  EXPECT_EQ(quantity("0.0000000001"), quantity("1n"));
  EXPECT_EQ(quantity("1e-100"), quantity("1n"));
  EXPECT_EQ(quantity("0.0000000001Ki"), quantity("103n"));
  EXPECT_EQ(quantity("1001m").units(), 2);
  EXPECT_EQ(quantity("-1001m").units(), -2);
  EXPECT_EQ(quantity("0.0001").millis(), 1);
}

TEST(Quantity, HoldsHugeValuesToItsRange) {
  EXPECT_EQ(quantity("1e2000000000").units(), INT64_MAX);
  EXPECT_EQ(quantity("9Ei"), Quantity::whole(INT64_MAX));
  EXPECT_EQ(quantity("0e2000000000").sign(), 0);
}

TEST(Quantity, RefusesWhatTheServerRefuses) {
  for (const char* text : {"", "1K", "1ki", "1 Gi", "1GB", "1.2.3", "1e", "1e1.5", "abc", "1 ", "--1"}) {
    EXPECT_FALSE(Quantity::parse(text)) << text;
  }
}

}  // namespace
}  // namespace kfast
