#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cel/type.h"

// What the mutations of an admission policy have beyond other expressions.
namespace kfast::cel {

/// This type, and each below it such as `Object.spec`, takes any field with any value.
constexpr std::string_view kObjectType = "Object";
constexpr std::string_view kJsonPatchType = "JSONPatch";
constexpr std::string_view kEscapeKey = "jsonpatch.escapeKey";

bool is_patch_type(std::string_view name);

/// Makes each type when an expression first names it.
class PatchTypes {
 public:
  explicit PatchTypes(Types& types) : types_(types) {}

  /// Null for any other name.
  const Type* find(std::string_view name);

 private:
  Types& types_;
  std::map<std::string, const Type*, std::less<>> by_name_;
};

}  // namespace kfast::cel
