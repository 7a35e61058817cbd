#include "merge/ownership.h"

#include <algorithm>

#include "manifest/metadata.h"
#include "merge/field_set.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

std::span<const Value> managed_entries(Value live) { return live["metadata"]["managedFields"].items(); }

bool is_entry_of(Value entry, std::string_view manager, std::string_view operation) {
  return entry["manager"].text() == manager && entry["operation"].text() == operation &&
         entry["subresource"].text().empty();
}

bool is_update(Value entry) { return is_entry_of(entry, entry["manager"].text(), "Update"); }

// Those of `fields` that `value` has. Absent if there are none.
Value fields_within(Arena& arena, Value fields, Value value) {
  if (!value.is_set() || fields.size() == 0) return value.is_set() ? fields : Value();
  MapBuilder within;
  NamedParts parts(value);
  for (const auto& [key, inner] : fields.members())
    within.add(key, fields_within(arena, inner, parts.find(key.text())));
  return within.empty() ? Value() : within.build(arena);
}

// `fields` without all under those of `applied` that `result` lacks. Absent if nothing is left.
Value fields_that_stay(Arena& arena, Value fields, Value applied, Value result) {
  if (!applied.exists()) return fields;
  if (!result.is_set()) return {};
  if (fields.size() == 0) return fields;
  MapBuilder left;
  NamedParts parts(result);
  for (const auto& [key, inner] : fields.members())
    left.add(key, fields_that_stay(arena, inner, applied[key.text()], parts.find(key.text())));
  return left.empty() ? Value() : left.build(arena);
}

Value with_parts(Arena& arena, Value result, Value live, Value fields) {
  if (fields.size() == 0 || result.type() != live.type() || !(live.is_map() || live.is_list())) return result;
  if (result.is_map()) {
    const auto fields_of = [&](Value key) { return fields[fmt::format("f:{}", key.text())]; };
    MapBuilder both;
    for (const auto& [key, ours] : result.members())
      both.add(key, with_parts(arena, ours, live[key.text()], fields_of(key)));
    for (const auto& [key, theirs] : live.members()) {
      if (!result[key.text()].exists() && fields_of(key).exists()) both.add(key, theirs);
    }
    return both.build(arena);
  }
  std::vector<Value> items(result.items().begin(), result.items().end());
  NamedParts live_parts(live);
  NamedParts own_parts(result);
  for (const auto& [key, inner] : fields.members()) {
    const Value theirs = key.text() == "." ? Value() : live_parts.find(key.text());
    if (!theirs.exists()) continue;
    if (const std::optional<std::size_t> ours = own_parts.place_of(key.text(), true)) {
      items[*ours] = with_parts(arena, items[*ours], theirs, inner);
    } else {
      items.push_back(theirs);
    }
  }
  return Value::of_list(arena, items);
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

void unshare(Arena& arena, std::vector<Value>& entries, std::string_view manager, Value original,
             Value result) {
  const auto applied =
      std::ranges::find_if(entries, [&](Value entry) { return is_entry_of(entry, manager, "Apply"); });
  if (applied == entries.end()) return;
  for (Value& entry : entries) {
    if (!is_update(entry) || entry["apiVersion"] != (*applied)["apiVersion"]) continue;
    const Value theirs = entry["fieldsV1"];
    const Value ours = united_fields(arena, (*applied)["fieldsV1"], fields_within(arena, theirs, original));
    *applied = with(arena, *applied, "fieldsV1", ours);
    entry = with(arena, entry, "fieldsV1", fields_that_stay(arena, theirs, ours, result));
  }
  std::erase_if(entries, [](Value entry) { return !entry["fieldsV1"].exists(); });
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
  std::map<std::size_t, Value> owned;
  NamedParts parts(value);
  for (const auto& [key, inner] : fields.members()) {
    if (const std::optional<std::size_t> place = parts.place_of(key.text())) owned.try_emplace(*place, inner);
  }
  std::vector<Value> items;
  items.reserve(owned.size());
  for (const auto& [place, inner] : owned) items.push_back(owned_part(arena, value.items()[place], inner));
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

std::string handover_patch(Value live, std::string_view manager, Value original, Value result) {
  Arena arena;
  std::vector<Value> entries = handed_over(arena, live, manager);
  if (result.exists()) unshare(arena, entries, manager, original, result);
  if (std::ranges::equal(entries, managed_entries(live))) return {};
  // Replacing the version with itself makes a stale patch a conflict.
  return fmt::format(R"([{{"op":"replace","path":"/metadata/managedFields","value":{}}},)"
                     R"({{"op":"replace","path":"/metadata/resourceVersion","value":{}}}])",
                     to_json(Value::of_list(arena, entries)), to_json(live["metadata"]["resourceVersion"]));
}

Value with_parts_of_others(Arena& arena, Value result, Value live, std::string_view manager) {
  for (const Value entry : managed_entries(live)) {
    if (!is_entry_of(entry, manager, "Apply")) result = with_parts(arena, result, live, entry["fieldsV1"]);
  }
  return result;
}

Value entry_of_apply(Value live, std::string_view manager) {
  for (const Value entry : managed_entries(live)) {
    if (is_entry_of(entry, manager, "Apply")) return entry;
  }
  return {};
}

Value applied_part(Arena& arena, Value live, std::string_view manager) {
  const Value fields = entry_of_apply(live, manager)["fieldsV1"];
  Value part = owned_part(arena, live, fields);
  // To have applied one of these empty is not to own what others have put in.
  for (const std::string_view key : {"labels", "annotations"}) {
    if (fields["f:metadata"][fmt::format("f:{}", key)] == Value::empty_map())
      part = with(arena, part, {"metadata", key}, Value::empty_map());
  }
  return part;
}

}  // namespace kfast
