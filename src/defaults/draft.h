#pragma once

#include <initializer_list>

#include "defaults/lazy_copy.h"
#include "schema/resource.h"

namespace kfast::defaults {

/// What holds for a whole object.
struct Context {
  Arena& arena;
  const Resource& resource;
  int minor;
  bool keeps_unknown_fields = false;
};

/// A map under edit. Keys and text that are put into it must outlive the result.
class Draft {
 public:
  /// Any value but a map starts as an empty one.
  Draft(const Context& context, Value map)
      : context_(context), map_(map), members_(context.arena, map.members()) {}

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] Arena& arena() const { return context_.arena; }
  [[nodiscard]] int minor() const { return context_.minor; }
  [[nodiscard]] std::size_t size() const { return members_.elements().size(); }

  [[gnu::always_inline]] Value operator[](std::string_view key) const {
    const Member* member = find(key);
    return member == nullptr ? Value() : member->value;
  }

  /// An absent value removes the key.
  void set(std::string_view key, Value value);
  void set(std::string_view key, std::string_view text) { set(key, Value::of_string(text)); }
  /// For a key that the map lacks. Unlike `set`, it takes constant time.
  void add(const Member& member) { members_.append(member); }

  /// Sets a key that is absent or null.
  [[gnu::always_inline]] void fill(std::string_view key, Value value) {
    const Member* member = find(key);
    if (member == nullptr) {
      if (value.exists()) add({Value::of_string(key), value});
    } else if (member->value.is_null() && value.is_set()) {
      set(key, value);
    }
  }
  void fill(std::string_view key, std::string_view text) { fill(key, Value::of_string(text)); }
  void fill_integer(std::string_view key, std::int64_t number) { fill(key, Value::of_integer(number)); }
  void fill_bool(std::string_view key, bool flag) { fill(key, Value::of_bool(flag)); }

  /// Puts `change(member)` in place of each value, and removes the member where that is absent.
  template <class Change>
  void change_each(Change change) {
    bool loses_members = false;
    for (std::size_t i = 0; i < members_.elements().size(); ++i) {
      const Member member = members_.elements()[i];
      const Value value = change(member);
      if (is_untouched(member.value, value)) continue;
      members_.replace(i, {member.key, value.at_offset(member.value.offset())});
      loses_members = loses_members || !value.exists();
    }
    if (loses_members) members_.erase_if([](const Member& member) { return !member.value.exists(); });
  }

  /// Calls `change` with a draft of the map at `key`, which is made if it is unset and gets a member.
  template <class Change>
  void edit(std::string_view key, Change change) {
    const Value before = (*this)[key];
    if (before.is_set() && !before.is_map()) return;
    Draft inner(context_, before);
    change(inner);
    set(key, inner.build());
  }

  /// The same for each map in the list at `key`.
  template <class Change>
  void edit_items(std::string_view key, Change change) {
    set(key, with_each_item(arena(), (*this)[key], [&](Value item) {
          if (!item.is_map()) return item;
          Draft inner(context_, item);
          change(inner);
          return inner.build();
        }));
  }

  /// Gives the map at `key` the entries of `source` whose keys it lacks.
  void fill_entries(std::string_view key, Value source);

  [[nodiscard]] Value list_of(std::initializer_list<Value> items) const {
    return Value::of_list(arena(), items);
  }
  [[nodiscard]] Value map_of(std::initializer_list<std::pair<std::string_view, Value>> members) const;

  /// What it was made from, if nothing has changed.
  [[nodiscard]] Value build() const {
    return members_.is_changed() ? Value::of_map(arena(), members_.elements()).at_offset(map_.offset())
                                 : map_;
  }

 private:
  [[gnu::always_inline]] [[nodiscard]] const Member* find(std::string_view key) const {
    for (const Member& member : members_.elements()) {
      if (is_same_name(member.name(), key)) return &member;
    }
    return nullptr;
  }

  const Context& context_;
  Value map_;
  LazyCopy<Member> members_;
};

}  // namespace kfast::defaults
