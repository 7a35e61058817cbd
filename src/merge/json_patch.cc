#include "merge/json_patch.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "value/edit.h"

namespace kfast {
namespace {

// The server's handler crashes on a test of such a value.
bool has_null_item(Value value) {
  return std::ranges::any_of(value.items(),
                             [](Value item) { return item.is_null() || has_null_item(item); }) ||
         std::ranges::any_of(value.members(), has_null_item, &Member::value);
}

class JsonPatchBuilder {
 public:
  explicit JsonPatchBuilder(Arena& arena) : arena_(arena) {}

  // The server takes a test for null as one for absence.
  void test_and_set(std::string_view parent, std::string_view key, Value live, Value result) {
    std::string escaped(key);
    replace_all(escaped, "~", "~0");
    replace_all(escaped, "/", "~1");
    const std::string_view path = arena_.copy(fmt::format("{}/{}", parent, escaped));
    if (!has_null_item(live)) add("test", path, live.exists() ? live : Value::null());
    if (live != result) add(result.exists() ? "add" : "remove", path, result);
  }

  [[nodiscard]] Value build() const { return Value::of_list(arena_, operations_); }

 private:
  void add(std::string_view operation, std::string_view path, Value value) {
    operations_.push_back(
        MapBuilder().add("op", operation).add("path", path).add("value", value).build(arena_));
  }

  Arena& arena_;
  std::vector<Value> operations_;
};

std::set<std::string_view> keys_of_either(Value a, Value b) {
  std::set<std::string_view> keys;
  for (const Value map : {a, b}) {
    for (const Member& member : map.members()) keys.insert(member.name());
  }
  return keys;
}

}  // namespace

Value json_patch_ignoring_status(Arena& arena, Value live, Value result) {
  JsonPatchBuilder patch(arena);
  for (const std::string_view key : keys_of_either(live, result)) {
    if (key != "metadata" && (key != "status" || live[key] != result[key]))
      patch.test_and_set("", key, live[key], result[key]);
  }
  const Value before = live["metadata"];
  if (has_null_item(live))
    patch.test_and_set("/metadata", "generation", before["generation"], before["generation"]);
  const Value after = result["metadata"];
  std::set<std::string_view> keys = keys_of_either(before, after);
  keys.insert({"labels", "annotations"});
  for (const std::string_view key : keys) {
    // A write to the status moves these too.
    if (!is_one_of(key, {"resourceVersion", "generation", "managedFields"}))
      patch.test_and_set("/metadata", key, before[key], after[key]);
  }
  return patch.build();
}

}  // namespace kfast
