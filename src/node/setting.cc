#include "node/setting.h"

#include <fmt/core.h>

#include "base/text.h"

namespace kfast::node {

Setting Setting::operator[](std::string_view key) const {
  Setting inner{place, value[key]};
  append_key(inner.place.field, key);
  return inner;
}

Setting Setting::at(std::size_t index) const {
  return {{place.object, fmt::format("{}[{}]", place.field, index)}, value.items()[index]};
}

bool Setting::holds(Value::Type type, Findings& findings) const {
  if (!is_set() || value.type() == type) return is_set();
  const bool lacks_quotes = type == Value::Type::string && (value.is_bool() || value.is_number());
  const std::string hint = lacks_quotes                   ? "put it in quotes"
                           : type == Value::Type::boolean ? "write true or false, without quotes"
                                                          : fmt::format("write {}", describe(type));
  findings.add(
      Severity::error, place,
      fmt::format("must be {}, not {}, or the file cannot be loaded", describe(type), describe(value.type())),
      hint);
  return false;
}

}  // namespace kfast::node
