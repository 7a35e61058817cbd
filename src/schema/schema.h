#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "cel/fault.h"
#include "cel/pattern.h"
#include "value/value.h"

namespace kfast {

struct Schema;

/// A field of a map, with how client-side apply patches it.
struct Property {
  std::string_view name;
  const Schema* schema = nullptr;
  std::string_view merge_key;  ///< For a merged list of maps.
  bool merges = false;         ///< The list is merged item by item, not sent whole.
  bool retains_keys = false;   ///< The map, or each item, keeps only the keys that the manifest has.
  bool replaces = false;       ///< The map is sent whole.
  Value definition;            ///< As written, before any `$ref` is followed.
};

/// The fields of a map, found by name in constant time.
class Properties {
 public:
  Properties() = default;
  explicit Properties(std::vector<Property> properties);

  [[nodiscard, gnu::always_inline]] const Property* find(std::string_view name) const {
    if (slots_.empty()) return nullptr;
    for (std::size_t slot = first_slot(name);; ++slot) {
      const Property* property = slots_[slot & (slots_.size() - 1)];
      if (property == nullptr || is_same_name(property->name, name)) return property;
    }
  }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }

  Properties(Properties&&) = default;
  Properties& operator=(Properties&&) = default;

 private:
  // In a map of ordinary size, names differ enough in a few features that reading all is not worth it.
  [[nodiscard]] std::size_t first_slot(std::string_view name) const {
    if (name.empty() || slots_.size() > kOrdinarySlots) return std::hash<std::string_view>()(name);
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(name[at]); };
    return name.size() * 17 + byte(0) * 5 + byte(name.size() / 2) * 3 + byte(name.size() - 1);
  }

  static constexpr std::size_t kOrdinarySlots = 512;

  std::vector<Property> all_;
  std::vector<const Property*> slots_;
};

/// How many characters, items or keys a value may have.
struct SizeRange {
  std::int64_t least = 0;
  std::int64_t most = INT64_MAX;
};

/// A regular expression, or why it is none.
using CompiledPattern = cel::Compiled<std::shared_ptr<const cel::Pattern>>;

/// The keywords that narrow down the values of a type. The server enforces them for custom resources.
struct Constraints {
  std::span<const Value> choices;  ///< `enum`
  // Its texts and its whole numbers, sorted.
  std::vector<std::string_view> text_choices;
  std::vector<std::int64_t> integer_choices;
  std::optional<double> minimum;
  std::optional<double> maximum;
  std::optional<double> multiple_of;
  bool excludes_minimum = false;
  bool excludes_maximum = false;
  bool forbids_other_keys = false;  ///< `additionalProperties: false`
  SizeRange characters;
  SizeRange items;
  SizeRange keys;
  std::string_view pattern_source;
  const CompiledPattern* pattern = nullptr;
  std::vector<const Schema*> all_of;
  std::vector<const Schema*> any_of;
  std::vector<const Schema*> one_of;
  const Schema* excluded = nullptr;    ///< `not`
  std::string_view malformed_keyword;  ///< One whose value means nothing, as in `maximum: "5"`.
};

/// An OpenAPI schema, compiled. Immutable, and so safe to share between threads.
struct Schema {
  enum class Type : std::uint8_t {
    any,
    boolean,
    integer,
    number,
    string,
    list,
    map,
    int_or_string,
    quantity
  };
  enum class ListType : std::uint8_t { atomic, set, map };

  Type type = Type::any;
  ListType list_type = ListType::atomic;
  bool is_nullable = false;
  bool preserves_unknown_fields = false;
  bool is_embedded_resource = false;
  std::string_view name;  ///< Of a named definition, without its package: `PodSpec`.
  std::string_view format;
  Properties properties;
  std::vector<std::string_view> required;
  const Schema* items = nullptr;
  const Schema* other_values = nullptr;      ///< For the keys of a map that `properties` does not name.
  Value definition;                          ///< As written.
  Value default_value;                       ///< Absent if there is none; never null.
  std::vector<const Property*> defaulted;    ///< The properties that have a default.
  std::span<const Value> list_keys;          ///< The fields that tell the items of a list of type map apart.
  const Constraints* constraints = nullptr;  ///< Null if there are none.

  /// The schema of the value under `key`, or null.
  [[nodiscard]] const Schema* child(std::string_view key) const {
    const Property* property = properties.find(key);
    return property == nullptr ? other_values : property->schema;
  }
};

/// "a string", "a list" and so on, for messages.
std::string_view describe(Schema::Type type);

}  // namespace kfast
