// Addresses that the server accepts, although programs differ on what they mean.
#include "validate/addresses.h"

#include "validate/warnings/common.h"

namespace kfast::rules::warnings {
namespace {

constexpr std::string_view kReadDifferently =
    "has leading zeros or IPv4 inside IPv6, which programs read in different ways";
constexpr std::string_view kNotCanonical = "is not in the shortest, lower-case form of IPv6";

bool is_mapped(const IpAddress& address) { return address.unmapped() != address; }

std::string plain_text_of(const IpRange& range) {
  const int dropped_bits = range.address.bits() - range.address.unmapped().bits();
  if (range.prefix < dropped_bits) return fmt::format("{}/{}", range.address.to_string(), range.prefix);
  return fmt::format("{}/{}", range.address.unmapped().to_string(), range.prefix - dropped_bits);
}

void warn_of_address(const Field& field, std::string_view fault, std::string_view better) {
  warn(field, Rule::nonstandard_address, fmt::format("{} {}", in_quotes(field.text()), fault),
       fmt::format("write {}", better));
}

}  // namespace

void check_address(const Field& field, const Subject& subject) {
  const std::string_view text = field.text();
  const bool is_recent = sends(subject, Since::addresses_in_all_kinds);
  const std::optional<IpAddress> strict = IpAddress::parse(text);
  const std::optional<IpAddress> address = strict ? strict : parse_lenient_ip(text);
  if (!address) {
    if (!is_recent && !text.empty()) warn(field, Rule::nonstandard_address, "is not an IP address");
  } else if (!strict || (is_recent && is_mapped(*strict))) {
    warn_of_address(field, kReadDifferently, address->unmapped().to_string());
  } else if (strict->is_v6 && strict->to_string() != text) {
    warn_of_address(field, kNotCanonical, strict->to_string());
  }
}

void check_address_range(const Field& field, const Subject& subject) {
  const std::string_view text = field.text();
  const bool is_recent = sends(subject, Since::addresses_in_all_kinds);
  const std::optional<IpRange> strict = IpRange::parse(text);
  const std::optional<IpRange> range = strict ? strict : parse_lenient_range(text);
  if (!range) {
    if (!is_recent) warn(field, Rule::nonstandard_address, "is not an address range as it stands");
    return;
  }
  const IpRange network{range->address.masked(range->prefix), range->prefix};
  const bool has_host_bits = is_recent && network != *range;
  if (has_host_bits) {
    warn_of_address(field, "has bits set after its prefix, so it may mean a network or one address",
                    fmt::format("{} or {}", plain_text_of(network),
                                plain_text_of({range->address, range->address.bits()})));
  }
  if (!strict || (is_recent && is_mapped(range->address))) {
    warn_of_address(field, kReadDifferently, plain_text_of(network));
  } else if (range->address.is_v6 && !has_host_bits && range->address.to_string() != cut(text, '/').first) {
    warn_of_address(field, kNotCanonical, plain_text_of(network));
  }
}

}  // namespace kfast::rules::warnings
