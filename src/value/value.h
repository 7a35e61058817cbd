#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/source.h"
#include "value/arena.h"

namespace kfast {

struct Member;

/// Equality for field names, which are too short to be worth a call to memcmp.
[[gnu::always_inline]] inline bool is_same_name(std::string_view a, std::string_view b) {
  const std::size_t size = b.size();
  if (a.size() != size) return false;
  const auto have_same_ends = [&](std::size_t width) __attribute__((always_inline)) {
    return std::memcmp(a.data(), b.data(), width) == 0 &&
           std::memcmp(a.data() + size - width, b.data() + size - width, width) == 0;
  };
  if (size < 4)
    return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
  if (size <= 8) return have_same_ends(4);
  if (size <= 16) return have_same_ends(8);
  return size <= 32 ? have_same_ends(16) : a == b;
}

/// An immutable node of a YAML or JSON tree: 16 bytes, passed by value. It owns nothing; strings and
/// children live in an Arena or in the text that was read.
///
/// Asking for what is not there is safe and gives an absent or empty answer, so lookups chain:
/// `object["spec"]["replicas"].integer()`.
class Value {
 public:
  enum class Type : std::uint8_t { absent, null, boolean, integer, real, string, list, map };

  constexpr Value() = default;
  static Value null() { return {Type::null, 0}; }
  static Value of_bool(bool flag) { return {Type::boolean, flag ? 1U : 0U}; }
  static Value of_integer(std::int64_t number);
  /// A whole number that fits 64 bits becomes an integer, as it does on kubectl's way through JSON.
  static Value of_real(double number);
  /// Refers to `text`, which must outlive the value.
  static Value of_string(std::string_view text);
  static Value of_list(Arena& arena, std::span<const Value> items);
  /// The keys must differ from each other.
  static Value of_map(Arena& arena, std::span<const Member> members);
  static Value empty_map() { return {Type::map, 0}; }

  [[nodiscard]] Type type() const { return static_cast<Type>(header_ & 7U); }
  [[nodiscard]] bool exists() const { return type() != Type::absent; }
  /// Neither absent nor null.
  [[nodiscard]] bool is_set() const { return type() > Type::null; }
  [[nodiscard]] bool is_null() const { return type() == Type::null; }
  [[nodiscard]] bool is_bool() const { return type() == Type::boolean; }
  [[nodiscard]] bool is_integer() const { return type() == Type::integer; }
  [[nodiscard]] bool is_number() const { return is_integer() || type() == Type::real; }
  [[nodiscard]] bool is_string() const { return type() == Type::string; }
  [[nodiscard]] bool is_list() const { return type() == Type::list; }
  [[nodiscard]] bool is_map() const { return type() == Type::map; }

  [[nodiscard]] bool is_true() const { return is_bool() && raw_size() == 1; }
  [[nodiscard]] std::int64_t integer(std::int64_t otherwise = 0) const {
    return is_integer() ? data_.integer : otherwise;
  }
  [[nodiscard]] double number() const {
    return type() == Type::real ? data_.real : static_cast<double>(integer());
  }
  [[nodiscard]] std::string_view text() const {
    return is_string() ? std::string_view(data_.text, raw_size()) : std::string_view();
  }
  [[nodiscard]] std::span<const Value> items() const {
    return is_list() ? std::span(data_.items, raw_size()) : std::span<const Value>();
  }
  /// In no promised order.
  [[nodiscard]] std::span<const Member> members() const;
  /// The number of items or members.
  [[nodiscard]] std::size_t size() const { return type() >= Type::list ? raw_size() : 0; }

  [[nodiscard]] const Member* find(std::string_view key) const;
  Value operator[](std::string_view key) const;

  /// Where the value starts in its Source, or kNoOffset.
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(header_ >> 32); }
  [[nodiscard]] Value at_offset(std::size_t offset) const {
    Value placed = *this;
    placed.header_ = std::uint64_t{offset} << 32 | type_and_size();
    return placed;
  }

  /// Whether both are the very same list or map, as an edit leaves what it does not touch.
  [[nodiscard]] bool is_shared_with(const Value& other) const {
    return type() >= Type::list && type_and_size() == other.type_and_size() &&
           (is_list() ? data_.items == other.data_.items : data_.members == other.data_.members);
  }

  /// Deep equality. Offsets and the order of keys do not count.
  bool operator==(const Value& other) const;

  /// Maps up to this size keep their order and are searched in it; larger ones are sorted by key.
  static constexpr std::size_t kSmallMap = 24;

 private:
  Value(Type type, std::size_t size) : header_(kUnplaced | size << 3 | static_cast<std::size_t>(type)) {}
  [[nodiscard]] std::uint32_t type_and_size() const { return static_cast<std::uint32_t>(header_); }
  [[nodiscard]] std::size_t raw_size() const { return type_and_size() >> 3; }
  [[nodiscard]] const Member* find_sorted(std::string_view key) const;
  static void sort_by_key(std::span<Member> members);

  friend struct Member;

  static constexpr std::uint64_t kUnplaced = std::uint64_t{kNoOffset} << 32;

  // Offset, size and type in 32, 29 and 3 bits. As separate fields they would be stored apart and loaded
  // together, which stalls the processor.
  std::uint64_t header_ = kUnplaced;
  union {
    const Member* members = nullptr;
    const Value* items;
    const char* text;
    std::int64_t integer;
    double real;
  } data_;
};

struct Member {
  Value key;  ///< A string, with its own offset.
  Value value;

  [[nodiscard]] std::string_view name() const { return {key.data_.text, key.raw_size()}; }
};

inline Value Value::of_integer(std::int64_t number) {
  Value value(Type::integer, 0);
  value.data_.integer = number;
  return value;
}

inline Value Value::of_string(std::string_view text) {
  Value value(Type::string, text.size());
  value.data_.text = text.data();
  return value;
}

inline Value Value::of_list(Arena& arena, std::span<const Value> items) {
  Value value(Type::list, items.size());
  value.data_.items = arena.copy(items).data();
  return value;
}

inline Value Value::of_map(Arena& arena, std::span<const Member> members) {
  const std::span<Member> kept = arena.copy(members);
  if (kept.size() > kSmallMap) sort_by_key(kept);
  Value value(Type::map, kept.size());
  value.data_.members = kept.data();
  return value;
}

inline std::span<const Member> Value::members() const {
  return is_map() ? std::span(data_.members, raw_size()) : std::span<const Member>();
}

// Always inlined: with a literal key the comparison then takes a few instructions and no call.
[[gnu::always_inline]] inline const Member* Value::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  if (raw_size() > kSmallMap) return find_sorted(key);
  for (const Member* member = data_.members; member != data_.members + raw_size(); ++member) {
    if (is_same_name(member->name(), key)) return member;
  }
  return nullptr;
}

[[gnu::always_inline]] inline Value Value::operator[](std::string_view key) const {
  const Member* member = find(key);
  return member == nullptr ? Value() : member->value;
}

/// "a string", "a list" and so on, for messages.
std::string_view describe(Value::Type type);

}  // namespace kfast
