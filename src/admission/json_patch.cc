#include "admission/patches.h"
#include "base/result.h"
#include "base/text.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

// A `copy` can double the object, and each operation copies the maps and lists on its path.
constexpr std::size_t kMostPatchOperations = 1000;
constexpr std::size_t kMostPatchCopies = 8;

using JsonPointer = std::vector<std::string_view>;

JsonPointer parse_json_pointer(Arena& arena, std::string_view text) {
  JsonPointer steps = split(text, '/');
  if (!steps.empty()) steps.erase(steps.begin());
  for (std::string_view& step : steps) {
    if (!contains(step, "~")) continue;
    std::string plain(step);
    replace_all(plain, "~1", "/");
    replace_all(plain, "~0", "~");
    step = arena.copy(plain);
  }
  return steps;
}

std::optional<std::size_t> position_among(std::string_view step, std::size_t count) {
  const auto size = static_cast<std::int64_t>(count);
  const std::optional<std::int64_t> index = parse_integer(step);
  if (!index || *index >= size || *index < -size) return std::nullopt;
  return *index + (*index < 0 ? size : 0);
}

// Nothing if the path leads nowhere; absent if only its last key is missing.
std::optional<Value> value_at_pointer(Value node, std::span<const std::string_view> path) {
  for (const std::string_view step : path) {
    const std::optional<std::size_t> index = position_among(step, node.items().size());
    if (!node.is_map() && !index) return std::nullopt;
    node = node.is_map() ? node[step] : node.items()[*index];
  }
  return node;
}

// Sets the value, or removes what is there if it is absent. In a list, `inserts` makes room for it.
std::optional<Value> put_at_pointer(Arena& arena, Value node, std::span<const std::string_view> path,
                                    Value value, bool inserts) {
  if (path.size() > 1) {
    const std::optional<Value> below = value_at_pointer(node, path.first(1));
    const std::optional<Value> changed =
        below ? put_at_pointer(arena, *below, path.subspan(1), value, inserts) : below;
    return changed ? put_at_pointer(arena, node, path.first(1), changed->at_offset(below->offset()), false)
                   : changed;
  }
  if (node.is_map() && (value.exists() || node[path[0]].exists())) return with(arena, node, path[0], value);
  const std::optional<std::size_t> index =
      inserts && path[0] == "-" ? node.size() : position_among(path[0], node.size() + (inserts ? 1 : 0));
  if (!node.is_list() || !index) return std::nullopt;
  std::vector<Value> items(node.items().begin(), node.items().end());
  auto place = items.begin() + static_cast<std::ptrdiff_t>(*index);
  if (!inserts) place = items.erase(place);
  if (value.exists()) items.insert(place, value);
  return Value::of_list(arena, items);
}

// Absent after a test that fails.
Patched apply_patch_operation(Arena& arena, Value object, Value operation) {
  const std::string_view name = operation["op"].text();
  if (!is_one_of(name, {"add", "remove", "replace", "move", "copy", "test"}))
    return tl::unexpected(PatchFault{fmt::format("{} is no operation of a JSON patch", in_quotes(name))});
  const auto misfit = [&](std::string_view key) {
    return tl::unexpected(PatchFault{
        fmt::format("the object has no place {} for '{}'", in_quotes(operation[key].text()), name)});
  };
  if (operation["path"].text().empty())
    return tl::unexpected(PatchFault{"it patches the object as a whole", false});
  const JsonPointer path = parse_json_pointer(arena, operation["path"].text());
  if (path.empty()) return misfit("path");
  const auto or_null = [](Value value) { return value.exists() ? value : Value::null(); };
  Value value = name == "remove" ? Value() : or_null(operation["value"]);
  if (name == "test") {
    const std::optional<Value> found = value_at_pointer(object, path);
    if (!found) return misfit("path");
    return or_null(*found) == value ? object : Value();
  }
  if (name == "move" || name == "copy") {
    const JsonPointer from = parse_json_pointer(arena, operation["from"].text());
    const std::optional<Value> found = from.empty() ? std::nullopt : value_at_pointer(object, from);
    if (!found || (name == "move" && !found->exists())) return misfit("from");
    value = or_null(*found);
    if (name == "move") object = put_at_pointer(arena, object, from, {}, false).value_or(object);
  }
  const std::optional<Value> changed =
      put_at_pointer(arena, object, path, value, name != "remove" && name != "replace");
  return changed ? Patched(*changed) : misfit("path");
}

}  // namespace

Patched apply_json_patch(Arena& arena, Value object, Value operations) {
  const auto is_copy = [](Value operation) { return operation["op"].text() == "copy"; };
  if (!operations.is_list()) return tl::unexpected(PatchFault{"its patch is not a list", false});
  if (operations.size() > kMostPatchOperations ||
      std::cmp_greater(std::ranges::count_if(operations.items(), is_copy), kMostPatchCopies))
    return tl::unexpected(PatchFault{"its patch is too large", false});
  Patched patched = object;
  for (const Value operation : operations.items()) {
    patched = apply_patch_operation(arena, *patched, operation);
    if (!patched) break;
    if (!patched->exists()) return object;
  }
  return patched;
}

}  // namespace kfast::admission
