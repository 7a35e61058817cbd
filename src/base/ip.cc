#include "base/ip.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include "base/text.h"

namespace kfast {

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.find('\0') != std::string_view::npos) return std::nullopt;
  text.copy(terminated.data(), text.size());
  IpAddress address{.is_v6 = contains(text, ":")};
  if (inet_pton(address.is_v6 ? AF_INET6 : AF_INET, terminated.data(), address.bytes.data()) != 1) {
    return std::nullopt;
  }
  return address;
}

bool IpAddress::is_loopback() const { return is_v6 ? *this == parse("::1") : bytes[0] == 127; }

bool IpAddress::is_link_local_unicast() const {
  return is_v6 ? bytes[0] == 0xfe && (bytes[1] & 0xc0) == 0x80 : bytes[0] == 169 && bytes[1] == 254;
}

bool IpAddress::is_link_local_multicast() const {
  return is_v6 ? bytes[0] == 0xff && (bytes[1] & 0x0f) == 2
               : bytes[0] == 224 && bytes[1] == 0 && bytes[2] == 0;
}

bool IpAddress::is_global_unicast() const {
  constexpr IpAddress kBroadcast{{255, 255, 255, 255}};
  const bool is_multicast = is_v6 ? bytes[0] == 0xff : (bytes[0] & 0xf0) == 224;
  return !is_unspecified() && !is_loopback() && !is_link_local_unicast() && !is_multicast &&
         *this != kBroadcast;
}

IpAddress IpAddress::unmapped() const {
  constexpr IpAddress kMapped{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, true};
  return masked(96) == kMapped ? IpAddress{{bytes[12], bytes[13], bytes[14], bytes[15]}} : *this;
}

IpAddress IpAddress::masked(int prefix) const {
  IpAddress result = *this;
  for (std::uint8_t& byte : result.bytes) {
    byte &= static_cast<std::uint8_t>(0xff00 >> std::clamp(prefix, 0, 8));
    prefix -= 8;
  }
  return result;
}

std::string IpAddress::to_string() const {
  // The C library ends these in dotted numbers; the server does not.
  if (is_v6 && masked(96).is_unspecified() && !masked(112).is_unspecified())
    return fmt::format("::{:x}:{:x}", bytes[12] << 8 | bytes[13], bytes[14] << 8 | bytes[15]);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(is_v6 ? AF_INET6 : AF_INET, bytes.data(), text.data(), text.size());
}

std::optional<IpRange> IpRange::parse(std::string_view text) {
  const auto [host, length] = cut(text, '/');
  const auto address = IpAddress::parse(host);
  const auto prefix = parse_integer(length);
  if (!address || !prefix || *prefix > address->bits()) return std::nullopt;
  if (!is_digit(length[0]) || (length[0] == '0' && length.size() > 1)) return std::nullopt;
  return IpRange{*address, static_cast<int>(*prefix)};
}

}  // namespace kfast
