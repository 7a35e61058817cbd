#include <cmath>

#include "base/text.h"
#include "cel/amount.h"
#include "cel/library.h"

namespace kfast::cel {
namespace {

constexpr std::int64_t kNanoPower = -9;

// The form that the server gives to a quantity written this way.
Amount amount_as_written(std::string_view text, Quantity value) {
  text.remove_prefix(std::min(text.find_first_not_of("+-0"), text.size()));
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::string_view suffix = text.substr(number.size());
  const auto [whole, fraction] = cut(number, '.');
  const auto digits = std::max<std::int64_t>(std::ssize(whole), 1) + std::ssize(fraction);
  if (value.notation() == Quantity::Notation::binary) {
    const auto step = static_cast<std::int64_t>(std::string_view("KMGTPE").find(suffix[0])) + 1;
    return {value, 0, !fraction.empty() || digits + 3 * step > 14};
  }
  std::int64_t power = -std::ssize(fraction);
  if (value.notation() == Quantity::Notation::exponent) {
    power += static_cast<std::int32_t>(parse_integer(suffix.substr(1)).value_or(0));
  } else if (!suffix.empty()) {
    power += 3 * static_cast<std::int64_t>(std::string_view("num kMGTPE").find(suffix[0])) + kNanoPower;
  }
  return {value, power, digits > 18 || power < kNanoPower};
}

// The value without its power of ten.
Quantity::Nanos digits_of(const Amount& amount) {
  Quantity::Nanos digits = amount.value.nanos();
  for (std::int64_t power = kNanoPower; !amount.is_big && power < amount.power_of_ten && digits != 0; ++power)
    digits /= 10;
  return digits;
}

bool fits_64_bits(Quantity::Nanos number) { return number >= INT64_MIN && number <= INT64_MAX; }

Datum quantity_of(const Call& call, Amount amount) {
  if (std::abs(amount.value.to_double()) > 9e26) return Datum::unchecked("a quantity is too large");
  amount.is_big = amount.is_big || !fits_64_bits(digits_of(amount));
  return call.workspace.box(Kind::quantity, amount);
}

Datum quantity_from_text(const Call& call) {
  const std::optional<Quantity> value = Quantity::parse(call.text(0));
  return value ? quantity_of(call, amount_as_written(call.text(0), *value))
               : not_a(call, call.text(0), "a quantity");
}

template <bool kSubtracts>
Datum quantity_sum(const Call& call) {
  const auto left = call[0].unbox<Amount>();
  const Amount right =
      call[1].is(Kind::integer) ? Amount{Quantity::whole(call.integer(1))} : call[1].unbox<Amount>();
  const std::int64_t power = right.value.sign() == 0  ? left.power_of_ten
                             : left.value.sign() == 0 ? right.power_of_ten
                                                      : std::min(left.power_of_ten, right.power_of_ten);
  const auto is_big = [&](const Amount& side) {
    return side.is_big || !fits_64_bits(digits_of({side.value, power}));
  };
  return quantity_of(call, {kSubtracts ? left.value - right.value : left.value + right.value, power,
                            is_big(left) || is_big(right), true});
}

Datum quantity_as_integer(const Call& call) {
  const auto amount = call[0].unbox<Amount>();
  if (amount.is_big || amount.power_of_ten < 0 || !fits_64_bits(amount.value.nanos() / 1'000'000'000)) {
    return Datum::error("the quantity is not written as an integer");
  }
  return Datum::of_integer(amount.value.units());
}

// Rounds at the same steps as the server.
Datum quantity_as_real(const Call& call) {
  const auto amount = call[0].unbox<Amount>();
  const std::int64_t power = amount.is_big ? kNanoPower : std::min<std::int64_t>(amount.power_of_ten, 30);
  const double scale = std::pow(10.0, static_cast<double>(std::abs(power)));
  return Datum::of_real(static_cast<double>(digits_of(amount)) * (power < 0 ? 1 / scale : scale));
}

}  // namespace

void add_quantity_functions(Library& library) {
  library.add("quantity", "(string) quantity", quantity_from_text);
  library.add("isQuantity", "(string) bool",
              [](const Call& call) { return Datum::of_bool(Quantity::parse(call.text(0)).has_value()); });
  library.add("sign", "(quantity) int",
              [](const Call& call) { return Datum::of_integer(call[0].unbox<Amount>().value.sign()); });
  library.add("isInteger", "quantity.() bool",
              [](const Call& call) { return Datum::of_bool(!quantity_as_integer(call).failed()); });
  library.add("asInteger", "quantity.() int", quantity_as_integer);
  library.add("asApproximateFloat", "quantity.() double", quantity_as_real);
  library.add_each("quantity int", "add", "quantity.(#) quantity", quantity_sum<false>);
  library.add_each("quantity int", "sub", "quantity.(#) quantity", quantity_sum<true>);
  add_comparing_methods(library, "quantity", 0);
}

}  // namespace kfast::cel
