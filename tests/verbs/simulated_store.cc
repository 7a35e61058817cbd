#include "verbs/simulated_store.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "merge/merge_patch.h"
#include "merge/plan.h"
#include "value/json_reader.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

bool is_collection(std::string_view path) {
  const std::size_t parts = split(path, '/').size() - (path.starts_with("/api/") ? 3 : 4);
  return parts % 2 == 1;
}

Response conflict() {
  return status_response(409, "Operation cannot be fulfilled: the object has been modified");
}

}  // namespace

Response status_response(int status, std::string_view message) {
  Arena arena;
  return {.status = status,
          .body = to_json(MapBuilder().add("kind", "Status").add("message", message).build(arena))};
}

Value SimulatedStore::parse(std::string json) {
  return deep_copy(arena, JsonDocument::parse(std::move(json)).value().root());
}

Value SimulatedStore::find(const std::string& path) const {
  const auto found = objects_.find(path);
  return found == objects_.end() ? Value() : found->second;
}

void SimulatedStore::put(const std::string& path, Value object) {
  if (!object.exists()) return void(objects_.erase(path));
  const Value version = Value::of_string(arena.copy(std::to_string(++version_)));
  const Value uid = find(path)["metadata"]["uid"];
  object = with(arena, object, {"metadata", "uid"}, uid.exists() ? uid : version);
  objects_[path] = with(arena, object, {"metadata", "resourceVersion"}, version);
}

Response SimulatedStore::serve(std::string_view method, const std::string& path,
                               std::string_view content_type, Value body) {
  if (method == "POST") {
    const std::string own_path = fmt::format("{}/{}", path, body["metadata"]["name"].text());
    if (find(own_path).exists()) return status_response(409, "objects \"it\" already exists");
    put(own_path, body);
    return {.status = 201, .body = to_json(find(own_path))};
  }
  if (is_collection(path)) return list(path);
  const Value live = find(path);
  if (!live.exists()) return status_response(404, "objects \"it\" not found");
  if (method == "PATCH") return patch(path, content_type, body);
  if (method == "DELETE") {
    const auto fails = [&](const Member& wanted) { return live["metadata"][wanted.name()] != wanted.value; };
    if (std::ranges::any_of(body["preconditions"].members(), fails)) return conflict();
    put(path, {});
  }
  return {.status = 200, .body = to_json(live)};
}

Response SimulatedStore::list(const std::string& path) {
  std::vector<std::string> items;
  for (const auto& [own_path, object] : objects_) {
    if (own_path.substr(0, own_path.rfind('/')) == path) items.push_back(to_json(object));
  }
  return {.status = 200,
          .body = fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}},"items":[{}]}})", version_,
                              join(items, ","))};
}

Response SimulatedStore::patch(const std::string& path, std::string_view content_type, Value body) {
  const Value live = find(path);
  const Value patched =
      content_type == kJsonPatchType ? apply_json_patch(live, body) : apply_merge_patch(arena, live, body);
  if (!patched.exists())
    return status_response(422, "the server rejected our request due to an error in our request");
  if (patched["metadata"]["resourceVersion"] != live["metadata"]["resourceVersion"]) return conflict();
  if (live["immutable"].is_true() && patched["data"] != live["data"])
    return status_response(422, "data: field is immutable");
  if (patched != live) put(path, patched);
  return {.status = 200, .body = to_json(find(path))};
}

// For paths at the top and in the metadata. Absent if a test fails.
Value SimulatedStore::apply_json_patch(Value live, Value operations) {
  for (const Value operation : operations.items()) {
    std::string_view key = operation["path"].text().substr(1);
    const bool is_metadata = take_prefix(key, "metadata/");
    const Value value = operation["value"];
    if (operation["op"].text() != "test") {
      live = is_metadata ? with(arena, live, {"metadata", key}, value) : with(arena, live, key, value);
    } else if ((is_metadata ? live["metadata"] : live)[key] != (value.is_null() ? Value() : value)) {
      return {};
    }
  }
  return live;
}

}  // namespace kfast
