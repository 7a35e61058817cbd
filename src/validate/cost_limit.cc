#include "validate/cost_limit.h"

#include "base/utf8.h"

namespace kfast::rules {
namespace {

std::string with_commas(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::uint64_t divided_up(std::uint64_t number, std::uint64_t by) {
  return number / by + (number % by > 0 ? 1 : 0);
}

}  // namespace

std::string describe_cost(const cel::Estimate& cost, std::uint64_t limit) {
  const std::string shown_limit = "the server's limit of " + with_commas(limit);
  if (cost.unknown_at || cost.value == UINT64_MAX)
    return "an estimated cost without bound, over " + shown_limit;
  // Rounded up, so that it never reads 1.00.
  const std::uint64_t percent = divided_up(cost.value, limit / 100);
  const std::string factor = percent < 10'000 ? fmt::format("{}.{:02}", percent / 100, percent % 100)
                                              : with_commas(divided_up(percent, 100));
  return fmt::format("an estimated cost of {}, {} times {}", with_commas(cost.value), factor, shown_limit);
}

void reject_cost(const Field& expression, const cel::Estimate& cost, std::uint64_t limit, std::string hint) {
  if (cost.unknown_at) {
    hint = fmt::format(
        "the server knows no size for the value at character {}; do not scan, join or loop over it",
        count_characters(expression.text().substr(0, *cost.unknown_at)) + 1);
  }
  expression.report(Severity::error, Rule::cel_cost, "has " + describe_cost(cost, limit), std::move(hint));
}

}  // namespace kfast::rules
