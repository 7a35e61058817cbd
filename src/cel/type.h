#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

namespace kfast::cel {

enum class Kind : std::uint8_t {
  null,
  boolean,
  integer,
  unsigned_integer,
  real,
  string,
  bytes,
  list,
  map,
  timestamp,
  duration,
  type,
  optional,
  url,
  ip,
  cidr,
  quantity,
  semver,
  format,
  hidden,  ///< Data with no schema: it counts when its parent is compared, but has no name.
  lazy,    ///< An object whose fields are computed when they are read.
  // Only types have these kinds.
  object,
  dyn,
  variable,
  // Only results have these.
  error,      ///< The API server would fail in the same place.
  unchecked,  ///< We cannot tell what the server would get.
};

/// What CEL calls the kind, such as `uint` or `google.protobuf.Duration`.
std::string_view name_of(Kind kind);

/// The type of an expression. One made from a schema also says how to read the data of a manifest.
/// Two object types are the same only if they have the same address.
struct Type {
  enum class Order : std::uint8_t { sequence, set, keyed };
  struct Property {
    std::string name;  ///< As in the manifest, not escaped.
    const Type* type = nullptr;
  };

  Kind kind = Kind::dyn;
  const Type* element = nullptr;     ///< Of a list, of an optional, or the values of a map.
  const Type* key = nullptr;         ///< Of a map.
  std::size_t variable = 0;          ///< Which type variable.
  std::vector<Property> properties;  ///< Of an object, sorted by name.
  std::string name;                  ///< Of an object that an expression can build.
  Order order = Order::sequence;
  std::span<const Value> list_keys;  ///< Refers to the schema.
  bool is_date = false;              ///< A timestamp that is written without a time of day.
  /// The server adds to this object before rules see it, so its size is not known.
  bool is_incomplete = false;
  // What the server reckons with when it estimates the cost of a rule.
  std::uint64_t max_size = 0;  ///< In bytes, items or entries.
  std::uint64_t min_json_size = 0;
  bool is_unbounded = false;  ///< Only the size of a request limits `max_size`.

  /// The type of a property, or null.
  [[nodiscard]] const Type* property(std::string_view wanted) const;
  [[nodiscard]] bool is_visible() const { return element ? element->is_visible() : kind != Kind::hidden; }
};

/// The one type of a kind that has no parts.
const Type* plain(Kind kind);

/// Owns types, which stay where they are when it is moved.
class Types {
 public:
  const Type* keep(Type type) { return &types_.emplace_back(std::move(type)); }
  const Type* list_of(const Type* element) { return keep({.kind = Kind::list, .element = element}); }
  const Type* optional_of(const Type* element) { return keep({.kind = Kind::optional, .element = element}); }
  const Type* map_of(const Type* key, const Type* value) {
    return keep({.kind = Kind::map, .element = value, .key = key});
  }

 private:
  std::deque<Type> types_;
};

/// Such as `list(string)`.
std::string to_string(const Type& type);

bool is_reserved_word(std::string_view word);

/// How a rule spells a property: `max-age` is `max__dash__age`. Some names cannot be spelt.
std::optional<std::string> escape_property(std::string_view name);
std::string unescape_property(std::string_view spelling);

}  // namespace kfast::cel
