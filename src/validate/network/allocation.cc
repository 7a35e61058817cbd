#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/network/common.h"
#include "validate/network/kinds.h"

namespace kfast::rules::network {
namespace {

bool is_canonical_range(std::string_view text) {
  const std::optional<IpRange> range = IpRange::parse(text);
  return range && range->address == range->address.masked(range->prefix) &&
         is_canonical_ip(cut(text, '/').first);
}

constexpr TextRule kCanonicalRange{
    is_canonical_range,
    "a range such as 10.0.0.0/16 in its shortest, lower-case form, with no bit set after the prefix"};

}  // namespace

void check_service_cidr(const Subject& ranges) {
  const Field cidrs = ranges.object["spec"]["cidrs"];
  require(cidrs);
  for (const Field cidr : cidrs.items()) check_text(cidr, cidr.text(), kCanonicalRange);
  check_one_per_family(cidrs);
}

void check_service_cidr_update(const Subject& ranges) {
  const Field cidrs = ranges.object["spec"]["cidrs"];
  const std::span<const Value> old = ranges.old["spec"]["cidrs"].items();
  if (cidrs.size() < old.size()) return reject_change(cidrs);
  for (std::size_t i = 0; i < old.size(); ++i) check_unchanged(cidrs.at(i), old[i]);
}

void check_ip_address(const Subject& address) {
  require_text(address.object["metadata"]["name"], kCanonicalIp);
  check_text(address.object["metadata"]["generateName"], kCanonicalIp);
  const Field parent = address.object["spec"]["parentRef"];
  if (!require(parent)) return;
  check_text(parent["group"], kDnsSubdomain);
  require_text(parent["resource"], kPathSegment);
  require_text(parent["name"], kPathSegment);
  check_text(parent["namespace"], kPathSegment);
}

void check_ip_address_update(const Subject& address) {
  check_unchanged(address.object["spec"]["parentRef"], address.old["spec"]["parentRef"]);
}

}  // namespace kfast::rules::network
