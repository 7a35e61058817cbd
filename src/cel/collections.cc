#include "cel/collections.h"

#include <cmath>

#include "base/text.h"
#include "cel/comparison.h"

namespace kfast::cel {
namespace {

Datum element_of(Workspace& workspace, const Datum& container, const Value& value) {
  return container.layout() ? from_manifest(workspace, value, *container.layout()->element)
                            : Datum::of_untyped(value);
}

std::optional<Datum> look_up_index(Workspace& workspace, const Datum& list, const Datum& index) {
  if (!index.is_number() || (index.is(Kind::real) && std::trunc(index.real()) != index.real())) {
    return Datum::error("the index of a list must be a whole number");
  }
  const long double at = widened(index);
  if (at < 0 || at >= static_cast<long double>(list.size())) return std::nullopt;
  return item_at(workspace, list, static_cast<std::size_t>(at));
}

std::optional<Datum> look_up_property(Workspace& workspace, const Datum& object, std::string_view name) {
  const Type* type = object.layout()->property(name);
  if (type == nullptr) return std::nullopt;
  const Member* member = object.tree()->find(name);
  if (member != nullptr && member->value.is_set()) return from_manifest(workspace, member->value, *type);

  return std::nullopt;
}

std::optional<Datum> look_up_in_manifest(Workspace& workspace, const Datum& map, const Datum& key) {
  if (!key.is(Kind::string))
    return map.layout() ? std::optional(Datum::error("the key must be a string")) : std::nullopt;
  workspace.spend_bytes(key.size());
  if (is_object(map)) {
    return contains(key.text(), "__") ? look_up_property(workspace, map, unescape_property(key.text()))
                                      : look_up_property(workspace, map, key.text());
  }
  const Member* member = map.tree()->find(key.text());
  if (member == nullptr) return std::nullopt;
  return element_of(workspace, map, member->value);
}

}  // namespace

Datum item_at(Workspace& workspace, const Datum& list, std::size_t index) {
  workspace.spend(1);
  if (list.tree() == nullptr) return list.child(index);
  return element_of(workspace, list, list.tree()->items()[index]);
}

std::vector<Datum> items_of(Workspace& workspace, const Datum& list) {
  std::vector<Datum> items;
  items.reserve(list.size());
  for (std::size_t i = 0; i < list.size() && !workspace.is_exhausted(); ++i) {
    items.push_back(item_at(workspace, list, i));
  }
  return items;
}

std::pair<Datum, Datum> entry_at(Workspace& workspace, const Datum& map, std::size_t index) {
  workspace.spend(1);
  if (map.tree() == nullptr) return {map.child(2 * index), map.child(2 * index + 1)};
  const Member& member = map.tree()->members()[index];
  return {Datum::of_string(member.name()), element_of(workspace, map, member.value)};
}

std::optional<Datum> look_up(Workspace& workspace, const Datum& container, const Datum& key) {
  if (container.is(Kind::list)) return look_up_index(workspace, container, key);
  if (container.is(Kind::lazy))
    return key.is(Kind::string) ? container.lazy_fields().field(key.text()) : std::nullopt;
  if (container.tree() != nullptr) return look_up_in_manifest(workspace, container, key);
  for (std::size_t i = 0; i < container.size() && !workspace.is_exhausted(); ++i) {
    if (equal(workspace, container.child(2 * i), key).is_true()) return container.child(2 * i + 1);
  }
  return std::nullopt;
}

Datum list_contains(Workspace& workspace, const Datum& list, const Datum& wanted) {
  Datum found = Datum::of_bool(false);
  for (std::size_t i = 0; i < list.size() && !workspace.is_exhausted(); ++i) {
    const Datum item = item_at(workspace, list, i);
    // Which side is asked matters if it is a set.
    const Datum same = list.layout() ? equal(workspace, item, wanted) : equal(workspace, wanted, item);
    if (same.is_true()) return same;
    if (same.failed() && !found.is(Kind::unchecked)) found = same;
  }
  return found;
}

Datum same_entry(Workspace& workspace, const Type& list, const Datum& left, const Datum& right) {
  if (list.order == Type::Order::set) {
    // The server compares one side as it was written with the other as its schema types it.
    const Kind kind = list.element->kind;
    if (kind == Kind::string || kind == Kind::integer || kind == Kind::boolean || kind == Kind::dyn) {
      return equal(workspace, left, right);
    }
    return Datum::unchecked("only sets of strings, integers and booleans can be compared");
  }
  if (!left.tree() || !right.tree()) return Datum::unchecked("a keyed list meets items of another kind");
  workspace.spend(list.list_keys.size());
  return Datum::of_bool(std::ranges::all_of(list.list_keys, [&](Value name) {
    // The server looks a key up by its escaped name, so one like `namespace` tells no items apart.
    const std::string key = escape_property(name.text()).value_or(std::string(name.text()));
    return (*left.tree())[key] == (*right.tree())[key];
  }));
}

Datum concatenate(Workspace& workspace, const Datum& left, const Datum& right) {
  if (left.layout() == nullptr && right.layout() == nullptr && (left.size() == 0 || right.size() == 0))
    return left.size() == 0 ? right : left;
  std::vector<Datum> items = items_of(workspace, left);
  const Type* layout = left.layout();
  const bool merges = layout != nullptr && layout->order != Type::Order::sequence;
  for (const Datum& added : items_of(workspace, right)) {
    const std::size_t rivals = !merges ? 0 : layout->order == Type::Order::set ? items.size() : left.size();
    std::size_t at = 0;
    for (; at < rivals; ++at) {
      if (workspace.is_exhausted()) return Workspace::over_budget();
      const Datum same = same_entry(workspace, *layout, items[at], added);
      if (same.failed()) return same;
      if (same.is_true()) break;
    }
    (at < rivals ? items[at] : items.emplace_back()) = added;
  }
  return workspace.list(items, layout);
}

Datum sorted_by(Workspace& workspace, const Datum& list, std::span<const Datum> keys) {
  std::vector<std::size_t> order;
  for (const Datum& key : keys) {
    if (!key.is(keys[0].kind()) || compare(key, key) == std::partial_ordering::unordered) {
      return Datum::unchecked("the items have no order");
    }
    const std::size_t steps = 1 + (key.is(Kind::string) || key.is(Kind::bytes) ? key.size() / 256 : 0);
    if (!workspace.spend(steps * std::bit_width(keys.size()))) return Workspace::over_budget();
    order.push_back(order.size());
  }
  std::ranges::stable_sort(
      order, [&](std::size_t a, std::size_t b) { return std::is_lt(compare(keys[a], keys[b])); });
  std::vector<Datum> items(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) items[i] = item_at(workspace, list, order[i]);
  return workspace.list(items);
}

bool Entries::put(const Datum& key, const Datum& value) {
  for (std::size_t i = 0; i < entries_.size() && workspace_.spend(1); i += 2) {
    if (entries_[i].is(key.kind()) && equal(workspace_, entries_[i], key).is_true()) {
      entries_[i + 1] = value;
      return false;
    }
  }
  entries_.push_back(key);
  entries_.push_back(value);
  return true;
}

}  // namespace kfast::cel
