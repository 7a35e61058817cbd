#include "review/field_changes.h"

#include <map>

#include "base/text.h"
#include "manifest/metadata.h"
#include "manifest/object.h"
#include "merge/keyed_list.h"
#include "value/json_writer.h"
#include "value/quantities.h"

namespace kfast::review {
namespace {

// One place in the three versions.
struct Versions {
  Value before;
  Value after;
  Value last_applied;

  Versions operator[](std::string_view key) const { return {before[key], after[key], last_applied[key]}; }
};

bool is_bookkeeping(std::string_view path, std::string_view key) {
  if (path == "metadata.annotations") return key == kLastApplied || key == kServerSideMark;
  return path == "metadata" && is_one_of(key, {"managedFields", "resourceVersion", "uid", "generation",
                                               "creationTimestamp", "selfLink"});
}

bool is_same_scalar(Value one, Value other, const Schema* schema) {
  if (!one.is_set() && !other.is_set()) return true;
  if (schema == nullptr || schema->type != Schema::Type::quantity) return one == other;
  return one == other || (quantity_of(one) && quantity_of(one) == quantity_of(other));
}

// Labels and the like are told one by one, also when the first comes or the last goes.
bool is_open_map(const Versions& place, const Schema* schema) {
  return schema != nullptr && schema->other_values != nullptr &&
         (place.before.is_map() || place.after.is_map()) && !(place.before.is_set() && place.after.is_set());
}

// The items of a list by their keys, as a path shows them.
class KeyedItems {
 public:
  KeyedItems(Value list, std::span<const std::string_view> keys) {
    for (const Value item : list.items()) {
      std::vector<std::string> parts;
      for (const std::string_view key : keys) {
        const Value part = item[key];
        if (part.exists())
          parts.push_back(fmt::format("{}={}", key, part.is_string() ? part.text() : to_json(part)));
      }
      const auto [entry, is_new] = by_key_.try_emplace(join(parts, ","), item);
      is_usable_ = is_usable_ && is_new && !parts.empty();
      in_order_.emplace_back(entry->first);
    }
  }

  [[nodiscard]] bool is_usable() const { return is_usable_; }
  [[nodiscard]] const std::vector<std::string_view>& keys() const { return in_order_; }
  [[nodiscard]] Value find(std::string_view key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? Value() : found->second;
  }
  /// Those of its keys that the other has too, in its own order.
  [[nodiscard]] Value order_beside(Arena& arena, const KeyedItems& other) const {
    std::vector<Value> shared;
    for (const std::string_view key : in_order_) {
      if (other.find(key).exists()) shared.push_back(Value::of_string(key));
    }
    return Value::of_list(arena, shared);
  }

 private:
  std::map<std::string, Value, std::less<>> by_key_;
  std::vector<std::string_view> in_order_;
  bool is_usable_ = true;
};

class Comparison {
 public:
  explicit Comparison(std::size_t most = SIZE_MAX) : most_(most) {}

  std::vector<FieldChange> run(const Versions& root, const Schema* schema) && {
    compare(root, {.schema = schema});
    return std::move(changes_);
  }

 private:
  void compare(const Versions& place, const Property& property) {
    const Schema* schema = property.schema;
    if (changes_.size() >= most_) return;
    if (place.before.is_shared_with(place.after) || is_same_scalar(place.before, place.after, schema)) return;
    if ((place.before.is_map() && place.after.is_map()) || is_open_map(place, schema))
      return compare_maps(place, schema);
    if (compare_keyed(place, property)) return;
    if (!place.before.is_list() || !place.after.is_list() || place.before.size() != place.after.size())
      return add(place, schema);
    for (std::size_t index = 0; index < place.before.size(); ++index) {
      const Value last =
          place.last_applied.size() == place.before.size() ? place.last_applied.items()[index] : Value();
      below(fmt::format("[{}]", index), {place.before.items()[index], place.after.items()[index], last},
            {.schema = schema == nullptr ? nullptr : schema->items});
    }
  }

  void compare_maps(const Versions& place, const Schema* schema) {
    const std::size_t length = path_.size();
    const auto compare_member = [&](std::string_view key) {
      if (is_bookkeeping(path_, key)) return;
      append_key(path_, key);
      compare(place[key], property_of(schema, key));
      path_.resize(length);
    };
    for (const Member& member : place.after.members()) compare_member(member.name());
    for (const Member& member : place.before.members()) {
      if (!place.after[member.name()].exists()) compare_member(member.name());
    }
  }

  // False if the list has no keys, or they do not tell its items apart.
  bool compare_keyed(const Versions& place, const Property& list) {
    const auto is_list = [](Value side) { return side.is_list() || !side.is_set(); };
    if (list.schema == nullptr || !is_list(place.before) || !is_list(place.after)) return false;
    std::vector<std::string_view> keys;
    for (const Value key : list.schema->list_keys) keys.push_back(key.text());
    if (keys.empty() && !list.merge_key.empty()) keys.push_back(list.merge_key);
    if (keys.empty()) return false;
    const KeyedItems before(place.before, keys);
    const KeyedItems after(place.after, keys);
    if (!before.is_usable() || !after.is_usable()) return false;
    const KeyedItems last_applied(place.last_applied, keys);
    const auto compare_item = [&](std::string_view key) {
      below(fmt::format("[{}]", key), {before.find(key), after.find(key), last_applied.find(key)},
            {.schema = list.schema->items});
    };
    std::ranges::for_each(after.keys(), compare_item);
    for (const std::string_view key : before.keys()) {
      if (!after.find(key).exists()) compare_item(key);
    }
    Arena arena;
    const Versions order{before.order_beside(arena, after), after.order_beside(arena, before)};
    if (order.before != order.after) add(order, nullptr);
    return true;
  }

  void below(const std::string& step, const Versions& place, const Property& property) {
    const std::size_t length = path_.size();
    path_ += step;
    compare(place, property);
    path_.resize(length);
  }

  void add(const Versions& place, const Schema* schema) {
    const auto json = [](Value side) { return side.exists() ? to_json(side) : ""; };
    changes_.push_back({path_, json(place.before), json(place.after),
                        place.last_applied.exists() &&
                            !is_same_scalar(place.before, place.last_applied, schema) &&
                            !is_within(place.last_applied, place.before)});
  }

  // The server and other writers add fields to a map, and that is no drift.
  static bool is_within(Value part, Value whole) {
    return part.is_map() && whole.is_map() && std::ranges::all_of(part.members(), [&](const Member& member) {
             return member.value == whole[member.name()] || is_within(member.value, whole[member.name()]);
           });
  }

  std::size_t most_;  // It stops looking once it has so many changes.
  std::string path_;
  std::vector<FieldChange> changes_;
};

}  // namespace

std::vector<FieldChange> field_changes(Value before, Value after, Value last_applied, const Schema* schema) {
  return Comparison().run({before, after, last_applied}, schema);
}

bool differs(Value before, Value after, const Schema* schema) {
  return !Comparison(1).run({before, after}, schema).empty();
}

}  // namespace kfast::review
