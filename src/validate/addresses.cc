#include "validate/addresses.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "validate/comparisons.h"

namespace kfast::rules {
namespace {

using AddressText = std::array<char, 64>;

// Empty if the rest does not fit the buffer, which holds any address or range.
std::string_view without_leading_zeros(std::string_view text, AddressText& buffer) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_number = size == 0 || !is_alphanumeric(buffer[size - 1]);
    if (starts_number && text[i] == '0' && i + 1 < text.size() && is_alphanumeric(text[i + 1])) continue;
    if (size == buffer.size()) return {};
    buffer[size++] = text[i];
  }
  return {buffer.data(), size};
}

}  // namespace

std::optional<IpAddress> parse_lenient_ip(std::string_view text) {
  AddressText buffer;
  const std::optional<IpAddress> address = IpAddress::parse(without_leading_zeros(text, buffer));
  return address ? std::optional(address->unmapped()) : std::nullopt;
}

std::optional<IpRange> parse_lenient_range(std::string_view text) {
  AddressText buffer;
  return IpRange::parse(without_leading_zeros(text, buffer));
}

bool is_port_name(std::string_view text) {
  return text.size() <= 15 && is_dns_label(text) && !contains(text, "--") &&
         std::ranges::any_of(text, is_lower);
}

void check_one_per_family(const Field& ranges) {
  check_unique(ranges, "address family", [](Value text) -> std::optional<Identity> {
    const std::optional<IpRange> range = parse_lenient_range(text.text());
    if (!range) return std::nullopt;
    return Identity{.number = range->address.unmapped().bits()};
  });
}

bool check_port_number(const Field& field) { return check_range(field, 1, 65535); }

bool check_port_number_or_name(const Field& field) {
  if (!field.value().is_string()) return check_port_number(field);
  if (!parse_integer(field.text())) return check_text(field, field.text(), kPortName);
  field.report(Severity::error, Rule::invalid_value, "is taken as a port's name, which must have a letter",
               "remove the quotes");
  return false;
}

}  // namespace kfast::rules
