#include "validate/addresses.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/features.h"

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

bool is_plain_ip(std::string_view text) {
  const std::optional<IpAddress> address = IpAddress::parse(text);
  return address && address->unmapped() == *address;
}

bool is_plain_range(std::string_view text) {
  const std::optional<IpRange> range = IpRange::parse(text);
  return range && range->address.unmapped() == range->address &&
         range->address.masked(range->prefix) == range->address;
}

bool holds_text(Value tree, std::string_view text) {
  return (tree.is_string() && trim(tree.text()) == text) ||
         std::ranges::any_of(tree.items(), [&](Value item) { return holds_text(item, text); }) ||
         std::ranges::any_of(tree.members(), [&](const Member& one) { return holds_text(one.value, text); });
}

bool check_old_field(const Field& field, std::string_view text, const Subject& owner, const TextRule& lenient,
                     const TextRule& strict) {
  if (strict.holds(text)) return true;
  if (!check_text(field, text, lenient)) return false;
  return !has(owner, "StrictIPCIDRValidation") || holds_text(owner.old["spec"], text) ||
         check_text(field, text, strict);
}

}  // namespace

bool check_ip(const Field& field, std::string_view text, const Subject& owner) {
  return check_old_field(field, text, owner, kIpAddress,
                         {is_plain_ip, "an IP address without leading zeros, and not IPv4 written as IPv6"});
}

bool check_ip_range(const Field& field, std::string_view text, const Subject& owner) {
  return check_old_field(
      field, text, owner, kIpRange,
      {is_plain_range,
       "a range without leading zeros or bits after the prefix, and not IPv4 written as IPv6"});
}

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
