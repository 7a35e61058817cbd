#include "value/value.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "value/json_writer.h"

namespace kfast {

Value Value::of_real(double number) {
  if (number == std::trunc(number) && std::abs(number) < 1e19) {
    // Through text, since large numbers are written with their shortest digits and then zeros.
    if (const auto whole = parse_integer(format_real(number))) return of_integer(*whole);
  }
  Value value(Type::real, 0);
  value.data_.real = number;
  return value;
}

const Member* Value::find_sorted(std::string_view key) const {
  const std::span<const Member> all = members();
  const auto found = std::ranges::lower_bound(all, key, {}, &Member::name);
  return found != all.end() && found->name() == key ? &*found : nullptr;
}

void Value::sort_by_key(std::span<Member> members) { std::ranges::sort(members, {}, &Member::name); }

bool Value::operator==(const Value& other) const {
  if (type_and_size() != other.type_and_size()) return false;
  switch (type()) {
    case Type::integer:
      return data_.integer == other.data_.integer;
    case Type::real:
      return data_.real == other.data_.real;
    case Type::string:
      return text() == other.text();
    case Type::list:
      return is_shared_with(other) || std::ranges::equal(items(), other.items());
    case Type::map:
      return is_shared_with(other) ||
             std::ranges::all_of(members(), [&](const Member& m) { return m.value == other[m.name()]; });
    default:
      return true;
  }
}

std::string_view describe(Value::Type type) {
  constexpr std::array<std::string_view, 8> kNames = {"nothing",  "null",     "a boolean", "an integer",
                                                      "a number", "a string", "a list",    "a map"};
  return kNames[static_cast<std::size_t>(type)];
}

}  // namespace kfast
