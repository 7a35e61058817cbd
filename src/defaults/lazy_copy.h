#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "value/value.h"

namespace kfast::defaults {

/// Whether `after` is `before` itself, and not just equal to it. Takes constant time.
inline bool is_untouched(Value before, Value after) {
  if (before.type() != after.type()) return false;
  if (before.is_string())
    return before.text().data() == after.text().data() && before.text().size() == after.text().size();
  if (before.is_list() || before.is_map()) return before.is_shared_with(after);
  return before.is_true() == after.is_true() && before.integer() == after.integer() &&
         before.number() == after.number();
}

/// Items or members under edit. Most of an object stays as it is, so they are copied only at the first
/// change: to the stack, or if they are many to the arena.
template <class Element>
class LazyCopy {
 public:
  LazyCopy(Arena& arena, std::span<const Element> original) : arena_(arena), elements_(original) {}
  LazyCopy(const LazyCopy&) = delete;
  LazyCopy& operator=(const LazyCopy&) = delete;

  [[nodiscard]] bool is_changed() const { return room_ != nullptr; }
  [[nodiscard]] std::span<const Element> elements() const { return elements_; }

  void replace(std::size_t index, const Element& element) {
    reserve(elements_.size());
    room_[index] = element;
  }
  void append(const Element& element) {
    reserve(elements_.size() + 1);
    std::construct_at(room_ + elements_.size(), element);
    elements_ = {room_, elements_.size() + 1};
  }
  template <class Predicate>
  void erase_if(Predicate goes) {
    reserve(elements_.size());
    elements_ = {room_, std::remove_if(room_, room_ + elements_.size(), goes)};
  }

 private:
  static constexpr std::size_t kOnStack = 24;

  void reserve(std::size_t size) {
    if (room_ != nullptr && size <= capacity_) return;
    capacity_ = size <= kOnStack ? kOnStack : size + size / 2;
    room_ = size <= kOnStack ? reinterpret_cast<Element*>(stack_) : arena_.allocate<Element>(capacity_);
    std::uninitialized_copy(elements_.begin(), elements_.end(), room_);
    elements_ = {room_, elements_.size()};
  }

  Arena& arena_;
  std::span<const Element> elements_;
  Element* room_ = nullptr;
  std::size_t capacity_ = 0;
  alignas(Element) std::byte stack_[kOnStack * sizeof(Element)];
};

/// `list` with `change(item)` in place of each item. Any other value as it is.
template <class Change>
Value with_each_item(Arena& arena, Value list, Change change) {
  const std::span<const Value> before = list.items();
  LazyCopy<Value> items(arena, before);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Value item = change(before[i]);
    if (!is_untouched(before[i], item)) items.replace(i, item.at_offset(before[i].offset()));
  }
  return items.is_changed() ? Value::of_list(arena, items.elements()).at_offset(list.offset()) : list;
}

}  // namespace kfast::defaults
