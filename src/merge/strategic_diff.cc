#include <algorithm>
#include <set>

#include "base/text.h"
#include "merge/either_or.h"
#include "merge/keyed_list.h"
#include "merge/server_fields.h"
#include "merge/strategic_patch.h"
#include "value/edit.h"

namespace kfast {
namespace {

class StrategicDiff {
 public:
  explicit StrategicDiff(Arena& arena) : arena_(arena) {}

  Result<StrategicPatch> run(Value original, Value modified, Value live, const Schema& schema) {
    is_pod_ = schema.name == "Pod";
    const bool is_skipped = is_directed(modified) && modified[kDirective].text() == "delete";
    const Value patch = is_skipped ? Value::empty_map() : diff_map(original, modified, live, &schema, false);
    if (error_) return tl::unexpected(*error_);
    return StrategicPatch{patch, rebuilds_a_list_, has_directive_};
  }

 private:
  // A manifest may hold `$patch`, left over from kustomize, which the server would obey. kubectl leaves
  // such a map or item as it is.
  bool is_directed(Value value) {
    if (!value[kDirective].exists()) return false;
    has_directive_ = true;
    return true;
  }

  // Except that it sends the additions to a map marked `replace` from which something has gone.
  bool sends_additions(Value original, Value modified, const Schema* schema) {
    return modified[kDirective].text() == "replace" &&
           diff_map(original, modified, modified, schema, false).size() > 0;
  }

  Value diff_map(Value original, Value modified, Value live, const Schema* schema, bool retains_keys) {
    MapBuilder patch;
    for (const Member& member : original.members()) {
      if (!modified[member.name()].exists() && member.name() != kDirective)
        patch.add(member.key, Value::null());
    }
    for (const auto& [key, value] : modified.members()) {
      if (key.text() == kDirective) continue;
      Value before = original[key.text()];
      if (is_directed(value)) {
        if (!sends_additions(before, value, property_of(schema, key.text()).schema)) continue;
        before = {};
      }
      const Value current = live[key.text()];
      if (value.type() != current.type() || !(value.is_map() || value.is_list())) {
        if (value != current) patch.add(key, value);
        continue;
      }
      const Property property = property_of(schema, key.text());
      if (value.is_map() ? property.replaces : !property.merges) {
        if (value != current) patch.add(key, value);
      } else if (value.is_list()) {
        diff_merged_list(patch, key, {before, value, current}, property);
      } else if (const Value inner = diff_map(before, value, current, property.schema, property.retains_keys);
                 inner.size() > 0) {
        patch.add(key, inner);
      }
    }
    if (retains_keys) add_retained_keys(patch, modified, live);
    if (patch.empty() || schema == nullptr) return patch.build(arena_);
    const Value changes = with_rivals_deleted(arena_, patch.build(arena_), modified, live, *schema);
    return schema->name == "PodSpec" && !has_admitted_account(original, modified)
               ? with_both_account_fields(arena_, changes, modified, live)
               : changes;
  }

  // A Pod that names no account gets one on admission, which can never be removed.
  [[nodiscard]] bool has_admitted_account(Value original, Value modified) const {
    const auto names_none = [](Value spec) {
      return is_one_of(spec["serviceAccountName"].text(), {"", "default"}) &&
             is_one_of(spec["serviceAccount"].text(), {"", "default"});
    };
    return is_pod_ && names_none(original) && names_none(modified);
  }

  void add_retained_keys(MapBuilder& patch, Value modified, Value live) {
    const auto is_extra = [&](const Member& member) {
      return member.value.is_set() && !modified[member.name()].exists();
    };
    if (patch.empty() && std::ranges::none_of(live.members(), is_extra)) return;
    std::vector<Value> keys;
    for (const Member& member : modified.members()) {
      if (member.value.is_set()) keys.push_back(member.key);
    }
    std::ranges::sort(keys, {}, &Value::text);
    if (!keys.empty()) patch.add(kRetainKeys, Value::of_list(arena_, keys));
  }

  struct Versions {
    Value original;
    Value modified;
    Value live;
  };

  void diff_merged_list(MapBuilder& patch, Value key, const Versions& lists, const Property& property) {
    if (!property.merge_key.empty() && !have_merge_keys(lists.modified, property)) return;
    const KeyedList original(lists.original.items(), property);
    const KeyedList modified(lists.modified.items(), property);
    const KeyedList live(lists.live.items(), property);
    if (!property.merge_key.empty() && (shares_merge_keys(original, modified, live) ||
                                        adds_a_twin(lists, original, modified, live, property)))
      return rebuild_list(patch, key, lists, property);

    std::vector<Value> changes;
    bool is_in_order = modified.size() == live.size();
    for (std::size_t i = 0; i < modified.size(); ++i) {
      is_in_order = is_in_order && modified.key(i) == live.key(i);
      const Value change =
          diff_item({original.find(modified.key(i)), modified.item(i), live.find(modified.key(i))}, property);
      if (change.exists() && !modified.is_repeat(i)) changes.push_back(change);
    }
    std::vector<Value> removals;
    for (std::size_t i = 0; i < original.size(); ++i) {
      const Value name = name_of(original.item(i), property);
      if (modified.index_of(original.key(i)) || name.size() != (property.merge_key.empty() ? 0U : 1U))
        continue;
      (name.is_map() ? changes : removals)
          .push_back(name.is_map() ? with(arena_, name, kDirective, Value::of_string("delete")) : name);
    }
    for (const std::size_t i : renumbered_ports(original, modified, live, property)) {
      // A deletion would take along every port with that number.
      if (has_twin(live, i)) return rebuild_list(patch, key, lists, property);
      changes.push_back(
          with(arena_, name_of(live.item(i), property), kDirective, Value::of_string("delete")));
    }
    if (!changes.empty()) patch.add(key, Value::of_list(arena_, changes));
    if (!removals.empty())
      patch.add(directive_for(kDeleteScalarsPrefix, key), Value::of_list(arena_, removals));
    if (modified.size() == 0 || (is_in_order && changes.empty() && removals.empty())) return;
    std::vector<Value> order;
    for (std::size_t i = 0; i < modified.size(); ++i) {
      if (!modified.is_repeat(i)) order.push_back(name_of(modified.item(i), property));
    }
    patch.add(directive_for(kSetOrderPrefix, key), Value::of_list(arena_, order));
  }

  // Ports merge by number, but no two may share a name. These live ones, which were never applied, bear a
  // name that the manifest gives to another number. A Service's only port may have the empty name.
  static std::vector<std::size_t> renumbered_ports(const KeyedList& original, const KeyedList& modified,
                                                   const KeyedList& live, const Property& list) {
    const bool is_service = list.merge_key == "port";
    if (!is_service && list.merge_key != "containerPort") return {};
    std::vector<std::size_t> ports;
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (!modified.index_of(live.key(i)) && !original.index_of(live.key(i))) ports.push_back(i);
    }
    if (ports.empty()) return ports;
    std::set<std::string_view> names;
    for (std::size_t i = 0; i < modified.size(); ++i) {
      const Value name = modified.item(i)["name"];
      if (!name.text().empty() || (is_service && !live.index_of(modified.key(i)))) names.insert(name.text());
    }
    std::erase_if(ports, [&](std::size_t i) { return !names.contains(live.item(i)["name"].text()); });
    return ports;
  }

  static bool has_twin(const KeyedList& list, std::size_t index) {
    for (std::size_t i = index + 1; i < list.size(); ++i) {
      if (list.key(i) == list.key(index)) return true;
    }
    return list.is_repeat(index);
  }

  // Absent if nothing changes.
  Value diff_item(const Versions& item, const Property& list) {
    if (is_directed(item.modified)) return {};
    if (!item.live.exists()) return item.modified;
    if (list.merge_key.empty()) return {};
    const Value change =
        diff_map(item.original, item.modified, item.live, list.schema->items, list.retains_keys);
    return change.size() == 0 ? Value() : with(arena_, change, list.merge_key, item.modified[list.merge_key]);
  }

  // What stands for an item in a directive.
  Value name_of(Value item, const Property& list) {
    return list.merge_key.empty() ? item
                                  : MapBuilder().add(list.merge_key, item[list.merge_key]).build(arena_);
  }

  std::string_view directive_for(std::string_view prefix, Value key) {
    return arena_.copy(fmt::format("{}{}", prefix, key.text()));
  }

  bool have_merge_keys(Value items, const Property& list) {
    if (std::ranges::all_of(items.items(), [&](Value item) { return item[list.merge_key].exists(); }))
      return true;
    error_ = Error{fmt::format("each item of {} needs the merge key \"{}\"", list.name, list.merge_key)};
    return false;
  }

  // Twins that only others added are none of our business.
  static bool shares_merge_keys(const KeyedList& original, const KeyedList& modified, const KeyedList& live) {
    for (const KeyedList* list : {&original, &modified, &live}) {
      for (std::size_t i = 0; i < list->size(); ++i) {
        if (list->is_repeat(i) && (original.index_of(list->key(i)) || modified.index_of(list->key(i))))
          return true;
      }
    }
    return false;
  }

  // The manifest gains TCP on a port on which others have put UDP.
  static bool adds_a_twin(const Versions& lists, const KeyedList& original, const KeyedList& modified,
                          const KeyedList& live, const Property& list) {
    if (!lists.original.exists() || list.definition["x-kubernetes-list-map-keys"].size() < 2) return false;
    for (std::size_t i = 0; i < modified.size(); ++i) {
      const Value ours = modified.item(i);
      const Value theirs = live.find(modified.key(i));
      if (original.index_of(modified.key(i)) || !theirs.exists()) continue;
      if (KeyedList({&ours, 1}, list, true).key(0) != KeyedList({&theirs, 1}, list, true).key(0)) return true;
    }
    return false;
  }

  void rebuild_list(MapBuilder& patch, Value key, const Versions& lists, const Property& property) {
    const KeyedList original(lists.original.items(), property, true);
    const KeyedList modified(lists.modified.items(), property, true);
    const KeyedList live(lists.live.items(), property, true);
    std::vector<PlacedItem> ours;
    for (std::size_t i = 0; i < modified.size(); ++i) {
      const Value current = live.find(modified.key(i));
      const Value change = diff_item({original.find(modified.key(i)), modified.item(i), current}, property);
      if (!change.exists() && !current.exists()) continue;
      ours.push_back(
          {change.exists() ? apply_strategic_patch(arena_, current, change, property.schema->items) : current,
           live.index_of(modified.key(i))});
    }
    const std::vector<std::size_t> renumbered = renumbered_ports(original, modified, live, property);
    std::vector<PlacedItem> others;
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (!original.index_of(live.key(i)) && !modified.index_of(live.key(i)) &&
          !std::ranges::binary_search(renumbered, i))
        others.push_back({live.item(i), i});
    }
    std::vector<Value> items = interleave(ours, others);
    if (std::ranges::equal(items, lists.live.items())) return;
    rebuilds_a_list_ = true;
    items.push_back(MapBuilder().add(kDirective, "replace").build(arena_));
    patch.add(key, Value::of_list(arena_, items));
  }

  Arena& arena_;
  std::optional<Error> error_;
  bool is_pod_ = false;
  bool rebuilds_a_list_ = false;
  bool has_directive_ = false;
};

}  // namespace

Result<StrategicPatch> three_way_strategic_patch(Arena& arena, Value original, Value modified, Value live,
                                                 const Schema& schema) {
  return StrategicDiff(arena).run(original, modified, live, schema);
}

}  // namespace kfast
