#include <string>

#include "base/quantity.h"
#include "fuzz/target.h"

namespace kfast {

void fuzz(std::string_view input) {
  const auto quantity = Quantity::parse(input);
  if (!quantity || input[0] == '+' || input[0] == '-') return;
  const auto negative = Quantity::parse("-" + std::string(input));
  require(negative && (*negative + *quantity).sign() == 0, "a minus sign negates");
  require(Quantity::parse("00" + std::string(input)) == quantity, "leading zeros change nothing");
  if (quantity->millis() == INT64_MAX) return;
  const Quantity rounded = *Quantity::parse(std::to_string(quantity->millis()) + "m");
  require(rounded >= *quantity && rounded - *quantity < *Quantity::parse("1m"),
          "millis round up by less than one");
}

}  // namespace kfast
