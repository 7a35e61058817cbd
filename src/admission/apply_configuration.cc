#include <algorithm>
#include <map>

#include "admission/patches.h"
#include "base/result.h"
#include "base/text.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast::admission {
namespace {

bool fits_schema_type(Value value, Schema::Type type) {
  switch (type) {
    case Schema::Type::boolean:
      return value.is_bool();
    case Schema::Type::integer:
    case Schema::Type::number:
      return value.is_number();
    case Schema::Type::string:
      return value.is_string();
    case Schema::Type::list:
      return value.is_list();
    case Schema::Type::map:
      return value.is_map();
    default:
      return true;
  }
}

// Walks the object and the configuration together. After a fault, what it gives counts for nothing.
class ConfigurationMerge {
 public:
  ConfigurationMerge(Arena& arena, const KindSchema& kind) : arena_(arena), kind_(kind) {}

  Patched run(Value object, Value configuration) {
    const Value merged = merge(object, configuration, {.name = "the object", .schema = kind_.root}, true);
    return fault_ ? tl::unexpected(*fault_) : Patched(merged);
  }

 private:
  Value refuse(const Property& place, std::string_view what, bool is_certain = true) {
    if (!fault_) fault_ = {fmt::format("in its patch, {} {}", shortened(place.name, 60), what), is_certain};
    return {};
  }

  // The server looks for atomic parts only along fields that the schema names.
  Value merge(Value old, Value wanted, const Property& place, bool refuses_atomic) {
    if (wanted.is_null()) return refuse(place, "is null", false);
    const Schema* schema = place.schema;
    if (schema != nullptr && !fits_schema_type(wanted, schema->type))
      return refuse(place, fmt::format("is not {}", describe(schema->type)));
    if (!wanted.is_map() && !wanted.is_list()) return wanted == old ? old : wanted;
    if (is_atomic(place, wanted)) {
      const bool is_typed = schema != nullptr && schema->type != Schema::Type::any;
      return refuses_atomic && is_typed ? refuse(place, "is atomic, so only a JSON patch may set it")
                                        : wanted;
    }
    const Value merged = wanted.is_map() ? merge_map(old, wanted, schema, refuses_atomic)
                                         : merge_list(old, wanted, place, refuses_atomic);
    return merged.at_offset(old.offset());
  }

  static bool is_atomic(const Property& place, Value wanted) {
    if (place.schema == nullptr) return wanted.is_list();
    if (wanted.is_list()) {
      const bool says_so = place.schema->definition["x-kubernetes-list-type"].exists();
      return place.schema->list_type == Schema::ListType::atomic && (says_so || !place.merges);
    }
    constexpr std::string_view kMapType = "x-kubernetes-map-type";
    const Value own = place.definition[kMapType];
    return (own.exists() ? own : place.schema->definition[kMapType]).text() == "atomic";
  }

  Value merge_map(Value old, Value wanted, const Schema* schema, bool refuses_atomic) {
    const bool is_resource =
        schema != nullptr && kind_.is_custom && (schema == kind_.root || schema->is_embedded_resource);
    const bool is_closed =
        schema != nullptr && !schema->properties.empty() && !schema->preserves_unknown_fields;
    Value merged = old.is_map() ? old : Value::empty_map();
    for (const Member& member : wanted.members()) {
      const Property* named = schema == nullptr ? nullptr : schema->properties.find(member.name());
      Property place = named != nullptr
                           ? *named
                           : Property{member.name(), schema == nullptr ? nullptr : schema->other_values};
      if (is_resource && is_one_of(member.name(), {"apiVersion", "kind", "metadata"})) {
        place = {member.name(), member.name() == "metadata" ? kind_.metadata : nullptr};
      } else if (is_closed && place.schema == nullptr) {
        return refuse(place, "is an unknown field");
      }
      merged = with(arena_, merged, member.name(),
                    merge(old[member.name()], member.value, place, refuses_atomic && named != nullptr));
    }
    return merged;
  }

  // Where each item stands in the list, by what tells it from the others.
  std::map<std::string, std::size_t> positions(Value list, const Property& place) {
    const Value merge_key = Value::of_string(place.merge_key);
    std::span<const Value> keys = place.schema->list_keys;
    if (keys.empty() && !place.merge_key.empty()) keys = {&merge_key, 1};
    std::map<std::string, std::size_t> found;
    for (const Value item : list.items()) {
      std::string identity = keys.empty() ? to_json(item) : "";
      for (const Value key : keys) {
        const Schema* field =
            place.schema->items == nullptr ? nullptr : place.schema->items->child(key.text());
        const Value value =
            item[key.text()].exists() || field == nullptr ? item[key.text()] : field->default_value;
        if (!value.exists()) refuse(place, "has an item without its key", false);
        identity += value.exists() ? to_json(value) + "," : "";
      }
      if (!found.emplace(std::move(identity), found.size()).second) refuse(place, "repeats an item", false);
    }
    return found;
  }

  // The configuration's items come in its order. An item that only the object has comes as early as it can
  // without passing the next item that both have.
  Value merge_list(Value old, Value wanted, const Property& place, bool refuses_atomic) {
    const std::map<std::string, std::size_t> in_old = positions(old, place);
    const std::map<std::string, std::size_t> in_wanted = positions(wanted, place);
    if (fault_) return {};
    const std::span<const Value> before = old.items();
    std::vector<std::size_t> counterpart(wanted.size(), before.size());
    std::vector<bool> is_shared(before.size());
    for (const auto& [identity, position] : in_wanted) {
      const auto found = in_old.find(identity);
      if (found == in_old.end()) continue;
      counterpart[position] = found->second;
      is_shared[found->second] = true;
    }
    std::vector<Value> items;
    std::size_t next = 0;
    const auto take_old_until = [&](std::size_t stop) {
      for (; next < before.size() && next != stop; ++next) {
        if (!is_shared[next]) items.push_back(before[next]);
      }
    };
    for (std::size_t i = 0, shared = 0; i < wanted.size(); ++i) {
      while (shared < wanted.size() && (shared < i || counterpart[shared] == before.size())) ++shared;
      take_old_until(shared < wanted.size() ? counterpart[shared] : before.size());
      const Value earlier = counterpart[i] < before.size() ? before[counterpart[i]] : Value();
      items.push_back(merge(earlier, wanted.items()[i], {place.name, place.schema->items}, refuses_atomic));
    }
    take_old_until(before.size());
    return Value::of_list(arena_, items);
  }

  Arena& arena_;
  const KindSchema& kind_;
  std::optional<PatchFault> fault_;
};

}  // namespace

Patched apply_configuration(Arena& arena, Value object, Value configuration, const KindSchema& schema) {
  return ConfigurationMerge(arena, schema).run(object, configuration);
}

}  // namespace kfast::admission
