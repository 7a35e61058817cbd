#include "cel/patch_types.h"

#include "base/text.h"

namespace kfast::cel {

bool is_patch_type(std::string_view name) {
  return name == kJsonPatchType || cut(name, '.').first == kObjectType;
}

const Type* PatchTypes::find(std::string_view name) {
  if (!is_patch_type(name)) return nullptr;
  const Type*& known = by_name_[std::string(name)];
  if (known != nullptr) return known;
  Type type{.kind = Kind::object, .name = std::string(name)};
  if (name == kJsonPatchType) {
    const Type* text = plain(Kind::string);
    type.properties = {{"from", text}, {"op", text}, {"path", text}, {"value", plain(Kind::dyn)}};
  }
  return known = types_.keep(std::move(type));
}

}  // namespace kfast::cel
