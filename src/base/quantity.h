#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kfast {

/// A Kubernetes quantity such as `100m` or `1.5Gi`, compared by value. As on the server, a value is
/// rounded away from zero to whole billionths. Values beyond 1e27 all count as 1e27.
class Quantity {
 public:
  __extension__ using Nanos = __int128;
  enum class Notation : std::uint8_t { decimal, binary, exponent };

  Quantity() = default;
  static std::optional<Quantity> parse(std::string_view text);
  static Quantity whole(std::int64_t units) { return {Nanos{units} * kBillion, Notation::decimal}; }

  [[nodiscard]] Nanos nanos() const { return nanos_; }
  [[nodiscard]] Notation notation() const { return notation_; }
  [[nodiscard]] int sign() const { return nanos_ < 0 ? -1 : nanos_ > 0 ? 1 : 0; }
  [[nodiscard]] bool is_whole() const { return nanos_ % kBillion == 0; }
  [[nodiscard]] double to_double() const { return static_cast<double>(nanos_) / 1e9; }
  /// Rounded away from zero, and held to the range of the result.
  [[nodiscard]] std::int64_t units() const { return divided_by(kBillion); }
  [[nodiscard]] std::int64_t millis() const { return divided_by(kBillion / 1000); }

  Quantity operator+(Quantity other) const;
  Quantity operator-(Quantity other) const { return *this + Quantity(-other.nanos_, other.notation_); }
  bool operator==(const Quantity& other) const { return nanos_ == other.nanos_; }
  std::strong_ordering operator<=>(const Quantity& other) const { return nanos_ <=> other.nanos_; }

 private:
  static constexpr std::int64_t kBillion = 1'000'000'000;

  Quantity(Nanos nanos, Notation notation) : nanos_(nanos), notation_(notation) {}
  [[nodiscard]] std::int64_t divided_by(std::int64_t divisor) const;

  Nanos nanos_ = 0;
  Notation notation_ = Notation::decimal;
};

}  // namespace kfast
