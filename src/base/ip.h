#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kfast {

struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};  ///< An IPv4 address fills the first four.
  bool is_v6 = false;

  /// Strict: no leading zeros in IPv4, no zone.
  static std::optional<IpAddress> parse(std::string_view text);

  [[nodiscard]] int bits() const { return is_v6 ? 128 : 32; }
  [[nodiscard]] bool is_unspecified() const { return masked(0) == *this; }
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] bool is_link_local_unicast() const;
  [[nodiscard]] bool is_link_local_multicast() const;
  [[nodiscard]] bool is_global_unicast() const;
  /// The IPv4 address inside `::ffff:a.b.c.d`; any other address as it is.
  [[nodiscard]] IpAddress unmapped() const;
  /// With every bit after the first `prefix` cleared.
  [[nodiscard]] IpAddress masked(int prefix) const;
  /// In its shortest, lower-case form.
  [[nodiscard]] std::string to_string() const;
  bool operator==(const IpAddress&) const = default;
};

/// A range in CIDR notation.
struct IpRange {
  IpAddress address;
  int prefix = 0;

  static std::optional<IpRange> parse(std::string_view text);

  [[nodiscard]] bool contains(const IpAddress& other) const {
    return other.masked(prefix) == address.masked(prefix);
  }
  bool operator==(const IpRange&) const = default;
};

}  // namespace kfast
