#include "merge/ownership.h"

#include <algorithm>

#include "manifest/metadata.h"
#include "value/json_reader.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

std::span<const Value> managed_entries(Value live) { return live["metadata"]["managedFields"].items(); }

bool is_entry_of(Value entry, std::string_view manager, std::string_view operation) {
  return entry["manager"].text() == manager && entry["operation"].text() == operation &&
         entry["subresource"].text().empty();
}

bool is_update(Value entry) { return is_entry_of(entry, entry["manager"].text(), "Update"); }

// An empty set stands for the field itself; beside children, "." does.
Value united_fields(Arena& arena, Value a, Value b) {
  if (!a.exists() || !b.exists() || a == b) return a.exists() ? a : b;
  if (a.size() == 0 || b.size() == 0) return with(arena, a.size() == 0 ? b : a, ".", Value::empty_map());
  MapBuilder both;
  for (const auto& [key, fields] : a.members()) both.add(key, united_fields(arena, fields, b[key.text()]));
  for (const auto& [key, fields] : b.members()) {
    if (!a[key.text()].exists()) both.add(key, fields);
  }
  return both.build(arena);
}

// Absent if nothing is left.
Value fields_without(Arena& arena, Value fields, Value taken) {
  if (!taken.exists()) return fields;
  const bool is_itself_taken = taken.size() == 0 || taken["."].exists();
  if (fields.size() == 0) return is_itself_taken ? Value() : fields;
  MapBuilder left;
  for (const auto& [key, inner] : fields.members()) {
    if (key.text() != "." || !is_itself_taken) left.add(key, fields_without(arena, inner, taken[key.text()]));
  }
  return left.empty() ? Value() : left.build(arena);
}

std::vector<Value> handed_over(Arena& arena, Value live, std::string_view manager) {
  const std::set<std::string_view> givers = owners_of_last_applied(live, "Update");
  const auto is_given = [&](Value entry) {
    return is_update(entry) && givers.contains(entry["manager"].text());
  };
  const std::span<const Value> entries = managed_entries(live);
  if (std::ranges::none_of(entries, is_given)) return {entries.begin(), entries.end()};
  auto taker =
      std::ranges::find_if(entries, [&](Value entry) { return is_entry_of(entry, manager, "Apply"); });
  if (taker == entries.end()) taker = std::ranges::find_if(entries, is_given);
  Value fields = (*taker)["fieldsV1"];
  std::vector<Value> kept;
  for (const Value& entry : entries) {
    // Field sets of another version may name other fields, so they are dropped, as kubectl does.
    if (is_given(entry) && entry["apiVersion"] == (*taker)["apiVersion"])
      fields = united_fields(arena, fields, entry["fieldsV1"]);
    if (!is_given(entry) && &entry != &*taker) kept.push_back(entry);
  }
  Value taken = with(arena, *taker, "fieldsV1", fields);
  taken = with(arena, taken, "manager", Value::of_string(manager));
  kept.push_back(with(arena, taken, "operation", Value::of_string("Apply")));
  return kept;
}

void unshare(Arena& arena, std::vector<Value>& entries, std::string_view manager) {
  const auto applied =
      std::ranges::find_if(entries, [&](Value entry) { return is_entry_of(entry, manager, "Apply"); });
  if (applied == entries.end()) return;
  for (Value& entry : entries) {
    if (is_update(entry) && entry["apiVersion"] == (*applied)["apiVersion"])
      entry =
          with(arena, entry, "fieldsV1", fields_without(arena, entry["fieldsV1"], (*applied)["fieldsV1"]));
  }
  std::erase_if(entries, [](Value entry) { return !entry["fieldsV1"].exists(); });
}

// Sets name an item as `k:{"name":"web"}` or `v:"text"`.
Value owned_fields_of_item(Value item, Value fields, const std::vector<JsonDocument>& names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].root().size() != 1) continue;
    const Value name = names[i].root().items()[0];
    const auto matches = [&](const Member& key) { return item[key.name()] == key.value; };
    if (name.is_map() ? std::ranges::all_of(name.members(), matches) : name == item)
      return fields.members()[i].value;
  }
  return {};
}

Value owned_part(Arena& arena, Value value, Value fields) {
  if (!fields.exists()) return {};
  if (fields.size() == 0 || !(value.is_map() || value.is_list())) return value;
  if (value.is_map()) {
    MapBuilder part;
    for (const auto& [key, child] : value.members())
      part.add(key, owned_part(arena, child, fields[fmt::format("f:{}", key.text())]));
    return part.build(arena);
  }
  std::vector<JsonDocument> names;
  for (const Member& member : fields.members()) {
    auto name = JsonDocument::parse(
        fmt::format("[{}]", member.name().substr(std::min<std::size_t>(2, member.name().size()))));
    names.push_back(name ? std::move(*name) : JsonDocument());
  }
  std::vector<Value> items;
  for (const Value item : value.items()) {
    const Value part = owned_part(arena, item, owned_fields_of_item(item, fields, names));
    if (part.exists()) items.push_back(part);
  }
  return Value::of_list(arena, items);
}

}  // namespace

std::set<std::string_view> owners_of_last_applied(Value live, std::string_view operation) {
  const std::string field = fmt::format("f:{}", kLastApplied);
  std::set<std::string_view> owners;
  for (const Value entry : managed_entries(live)) {
    if (entry["operation"].text() == operation &&
        entry["fieldsV1"]["f:metadata"]["f:annotations"][field].exists()) {
      owners.insert(entry["manager"].text());
    }
  }
  return owners;
}

std::string handover_patch(Value live, std::string_view manager, Sharing sharing) {
  Arena arena;
  std::vector<Value> entries = handed_over(arena, live, manager);
  if (sharing == Sharing::ends) unshare(arena, entries, manager);
  if (std::ranges::equal(entries, managed_entries(live))) return {};
  // Replacing the version with itself makes a stale patch a conflict.
  return fmt::format(R"([{{"op":"replace","path":"/metadata/managedFields","value":{}}},)"
                     R"({{"op":"replace","path":"/metadata/resourceVersion","value":{}}}])",
                     to_json(Value::of_list(arena, entries)), to_json(live["metadata"]["resourceVersion"]));
}

bool has_other_owners(Value live, std::string_view manager) {
  return std::ranges::any_of(managed_entries(live), [&](Value entry) {
    return entry["subresource"].text() != "status" && !is_entry_of(entry, manager, "Apply");
  });
}

Value applied_part(Arena& arena, Value live, std::string_view manager) {
  for (const Value entry : managed_entries(live)) {
    if (is_entry_of(entry, manager, "Apply")) return owned_part(arena, live, entry["fieldsV1"]);
  }
  return {};
}

}  // namespace kfast
