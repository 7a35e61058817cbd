#include "base/ip.h"
#include "base/result.h"
#include "cel/library.h"

namespace kfast::cel {
namespace {

bool is_v4_in_v6(const IpAddress& address) { return address.unmapped() != address; }

Datum address_from(const Call& call, const Datum& value) {
  if (value.is(Kind::ip)) return value;
  const auto address = IpAddress::parse(value.text());
  return address && !is_v4_in_v6(*address) ? call.workspace.box(Kind::ip, *address)
                                           : not_a(call, value.text(), "an IP address");
}

Datum range_from(const Call& call, const Datum& value) {
  if (value.is(Kind::cidr)) return value;
  const auto range = IpRange::parse(value.text());
  return range && !is_v4_in_v6(range->address) ? call.workspace.box(Kind::cidr, *range)
                                               : not_a(call, value.text(), "a range in CIDR notation");
}

template <bool (IpAddress::*kHolds)() const>
Datum address_test(const Call& call) {
  return Datum::of_bool((call[0].unbox<IpAddress>().*kHolds)());
}

Datum is_canonical_address(const Call& call) {
  const Datum address = address_from(call, call[0]);
  return address.failed() ? address : Datum::of_bool(address.unbox<IpAddress>().to_string() == call.text(0));
}

Datum range_has_address(const Call& call) {
  const Datum address = address_from(call, call[1]);
  return address.failed() ? address
                          : Datum::of_bool(call[0].unbox<IpRange>().contains(address.unbox<IpAddress>()));
}

Datum range_has_range(const Call& call) {
  const Datum other = range_from(call, call[1]);
  if (other.failed()) return other;
  const auto outer = call[0].unbox<IpRange>();
  const auto inner = other.unbox<IpRange>();
  const bool holds = outer.prefix <= inner.prefix && outer.contains(inner.address);
  // Before 1.33, the server sees only the ranges that start where the outer one does.
  return Datum::of_bool(
      holds && (!call.workspace.is_before(33) || inner.address == outer.address.masked(outer.prefix)));
}

Datum masked_range(const Call& call) {
  const auto range = call[0].unbox<IpRange>();
  return call.workspace.box(Kind::cidr, IpRange{range.address.masked(range.prefix), range.prefix});
}

Datum network_text(const Call& call) {
  if (call[0].is(Kind::ip)) return call.workspace.string(call[0].unbox<IpAddress>().to_string());
  const auto range = call[0].unbox<IpRange>();
  return call.workspace.string(fmt::format("{}/{}", range.address.to_string(), range.prefix));
}

}  // namespace

void add_network_functions(Library& library) {
  constexpr int kSince = 31;
  library.add(
      "ip", "(string) ip", [](const Call& call) { return address_from(call, call[0]); }, kSince);
  library.add(
      "isIP", "(string) bool",
      [](const Call& call) { return Datum::of_bool(!address_from(call, call[0]).failed()); }, kSince);
  library.add("ip.isCanonical", "(string) bool", is_canonical_address, kSince);
  library.add(
      "family", "ip.() int",
      [](const Call& call) { return Datum::of_integer(call[0].unbox<IpAddress>().is_v6 ? 6 : 4); }, kSince);
  library.add("isUnspecified", "ip.() bool", address_test<&IpAddress::is_unspecified>, kSince);
  library.add("isLoopback", "ip.() bool", address_test<&IpAddress::is_loopback>, kSince);
  library.add("isLinkLocalMulticast", "ip.() bool", address_test<&IpAddress::is_link_local_multicast>,
              kSince);
  library.add("isLinkLocalUnicast", "ip.() bool", address_test<&IpAddress::is_link_local_unicast>, kSince);
  library.add("isGlobalUnicast", "ip.() bool", address_test<&IpAddress::is_global_unicast>, kSince);
  library.add(
      "cidr", "(string) cidr", [](const Call& call) { return range_from(call, call[0]); }, kSince);
  library.add(
      "isCIDR", "(string) bool",
      [](const Call& call) { return Datum::of_bool(!range_from(call, call[0]).failed()); }, kSince);
  library.add_each("ip string", "containsIP", "cidr.(#) bool", range_has_address, kSince);
  library.add_each("cidr string", "containsCIDR", "cidr.(#) bool", range_has_range, kSince);
  library.add(
      "ip", "cidr.() ip",
      [](const Call& call) { return call.workspace.box(Kind::ip, call[0].unbox<IpRange>().address); },
      kSince);
  library.add("masked", "cidr.() cidr", masked_range, kSince);
  library.add(
      "prefixLength", "cidr.() int",
      [](const Call& call) { return Datum::of_integer(call[0].unbox<IpRange>().prefix); }, kSince);
  library.add_each("ip cidr", "string", "(#) string", network_text, kSince);
}

}  // namespace kfast::cel
