#include "base/ip.h"
#include "base/result.h"
#include "cel/library.h"

namespace kfast::cel {
namespace {

// `v4` and `v6` are ranges in CIDR notation.
bool lies_in(const IpAddress& address, std::string_view v4, std::string_view v6) {
  const std::optional<IpRange> range = IpRange::parse(address.is_v6 ? v6 : v4);
  return range && range->contains(address);
}

bool is_v4_in_v6(const IpAddress& address) { return lies_in(address, "", "::ffff:0:0/96"); }
bool is_unspecified(const IpAddress& address) { return address.masked(0) == address; }
bool is_loopback_address(const IpAddress& address) { return address.is_loopback(); }
bool is_link_local_unicast(const IpAddress& address) {
  return lies_in(address, "169.254.0.0/16", "fe80::/10");
}

bool is_link_local_multicast(const IpAddress& address) {
  if (address.is_v6) return address.bytes[0] == 0xff && (address.bytes[1] & 0x0f) == 2;
  return lies_in(address, "224.0.0.0/24", "");
}

bool is_global_unicast(const IpAddress& address) {
  return !is_unspecified(address) && !address.is_loopback() && !is_link_local_unicast(address) &&
         !lies_in(address, "224.0.0.0/4", "ff00::/8") && !lies_in(address, "255.255.255.255/32", "");
}

// The C library ends some IPv6 addresses in dotted numbers; the server never does.
std::string canonical_text(const IpAddress& address) {
  std::string text = address.to_string();
  if (!address.is_v6 || text.find('.') == std::string::npos) return text;
  const auto& bytes = address.bytes;
  return fmt::format("::{:x}:{:x}", bytes[12] << 8 | bytes[13], bytes[14] << 8 | bytes[15]);
}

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

template <bool (*kHolds)(const IpAddress&)>
Datum address_test(const Call& call) {
  return Datum::of_bool(kHolds(call[0].unbox<IpAddress>()));
}

Datum is_canonical_address(const Call& call) {
  const Datum address = address_from(call, call[0]);
  return address.failed() ? address
                          : Datum::of_bool(canonical_text(address.unbox<IpAddress>()) == call.text(0));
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
  if (call[0].is(Kind::ip)) return call.workspace.string(canonical_text(call[0].unbox<IpAddress>()));
  const auto range = call[0].unbox<IpRange>();
  return call.workspace.string(fmt::format("{}/{}", canonical_text(range.address), range.prefix));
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
  library.add("isUnspecified", "ip.() bool", address_test<is_unspecified>, kSince);
  library.add("isLoopback", "ip.() bool", address_test<is_loopback_address>, kSince);
  library.add("isLinkLocalMulticast", "ip.() bool", address_test<is_link_local_multicast>, kSince);
  library.add("isLinkLocalUnicast", "ip.() bool", address_test<is_link_local_unicast>, kSince);
  library.add("isGlobalUnicast", "ip.() bool", address_test<is_global_unicast>, kSince);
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
