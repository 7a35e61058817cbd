#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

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

  [[nodiscard]] const Property* find(std::string_view name) const {
    if (slots_.empty() || name.empty()) return nullptr;
    for (std::size_t slot = first_slot(name);; ++slot) {
      const Property* property = slots_[slot & (slots_.size() - 1)];
      if (property == nullptr || property->name == name) return property;
    }
  }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }

  Properties(Properties&&) = default;
  Properties& operator=(Properties&&) = default;

 private:
  // Field names differ enough in these few features that reading all of a name is not worth it.
  static std::size_t first_slot(std::string_view name) {
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(name[at]); };
    return name.size() * 17 + byte(0) * 5 + byte(name.size() / 2) * 3 + byte(name.size() - 1);
  }

  std::vector<Property> all_;
  std::vector<const Property*> slots_;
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

  Type type = Type::any;
  std::string_view name;  ///< Of a named definition, without its package: `PodSpec`.
  std::string_view format;
  Properties properties;
  std::vector<std::string_view> required;
  const Schema* items = nullptr;
  const Schema* other_values = nullptr;  ///< For the keys of a map that `properties` does not name.
  Value definition;                      ///< As written.

  /// The schema of the value under `key`, or null.
  [[nodiscard]] const Schema* child(std::string_view key) const {
    const Property* property = properties.find(key);
    return property == nullptr ? other_values : property->schema;
  }
};

}  // namespace kfast
