#include <cmath>

#include "admission/patches.h"
#include "base/result.h"
#include "cel/collections.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

// Variables can nest values far deeper than any manifest is.
constexpr int kDeepestPatch = 100;

Patched unknown_patch(std::string_view why) { return tl::unexpected(PatchFault{std::string(why), false}); }

Patched copy_datum(Arena& arena, cel::Workspace& workspace, const cel::Datum& datum, int depth);

Patched copy_list_datum(Arena& arena, cel::Workspace& workspace, const cel::Datum& list, int depth) {
  std::vector<Value> items;
  for (std::size_t i = 0; i < list.size(); ++i) {
    Patched item = copy_datum(arena, workspace, cel::item_at(workspace, list, i), depth + 1);
    if (!item) return item;
    items.push_back(*item);
  }
  return Value::of_list(arena, items);
}

Patched copy_map_datum(Arena& arena, cel::Workspace& workspace, const cel::Datum& map, int depth) {
  MapBuilder members;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const auto [key, entry] = cel::entry_at(workspace, map, i);
    if (!key.is(cel::Kind::string)) return unknown_patch("its patch has a key that is not a string");
    Patched value = copy_datum(arena, workspace, entry, depth + 1);
    if (!value) return value;
    workspace.spend_bytes(key.size());
    members.add(arena.copy(key.text()), *value);
  }
  return members.build(arena);
}

Patched copy_datum(Arena& arena, cel::Workspace& workspace, const cel::Datum& datum, int depth) {
  if (depth > kDeepestPatch ||
      !workspace.spend_bytes(sizeof(Member) + (datum.is(cel::Kind::string) ? datum.size() : 0)))
    return unknown_patch("its patch is too large");
  switch (datum.kind()) {
    case cel::Kind::null:
      return Value::null();
    case cel::Kind::boolean:
      return Value::of_bool(datum.is_true());
    case cel::Kind::integer:
      return Value::of_integer(datum.integer());
    case cel::Kind::real:
      return std::isfinite(datum.real()) ? Value::of_real(datum.real())
                                         : unknown_patch("its patch has a number that is not finite");
    case cel::Kind::string:
      return Value::of_string(arena.copy(datum.text()));
    case cel::Kind::list:
      return copy_list_datum(arena, workspace, datum, depth);
    case cel::Kind::map:
      return copy_map_datum(arena, workspace, datum, depth);
    case cel::Kind::error:
    case cel::Kind::unchecked:
      return tl::unexpected(PatchFault{std::string(datum.text()), datum.is(cel::Kind::error)});
    default:
      return unknown_patch(fmt::format("its patch has a value of the type {}", name_of(datum.kind())));
  }
}

}  // namespace

Patched patch_from(Arena& arena, cel::Workspace& workspace, const cel::Datum& result) {
  return copy_datum(arena, workspace, result, 0);
}

}  // namespace kfast::admission
