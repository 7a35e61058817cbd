#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kustomize/context.h"

// kustomize edits YAML as it was written, and gives types only to its output. So during a build an object is
// a tree of nodes: Values whose scalars are all strings, with their style in the top bits of the offset.
// `resolve.h` turns nodes into ordinary values and back.
namespace kfast::kustomize {

enum class Style : std::uint8_t {
  plain,     ///< The text decides the type. Also a list or map in block form.
  string,    ///< A string whatever the text, though not in quotes.
  quoted,    ///< In quotes or a `|` block. What is written over it stays a string.
  folded,    ///< The same in a `>` block.
  flow = 1,  ///< A list or map in brackets.
};

inline Style style_of(Value node) {
  return node.exists() ? static_cast<Style>(node.offset() >> 30) : Style::plain;
}

inline Value styled(Value node, Style style, std::uint32_t at) {
  return node.at_offset(static_cast<std::uint32_t>(style) << 30 | at);
}
inline Value styled(Value node, Style style) { return styled(node, style, position(node)); }
/// The same scalar, with any link that it has.
inline Value without_quotes(Value node) { return node.at_offset(node.offset() & ~(3U << 30)); }
inline Value scalar(std::string_view text, Style style, Value at) {
  return styled(Value::of_string(text), style, position(at));
}
inline Value empty_map_at(Value at) { return Value::empty_map().at_offset(position(at)); }

bool is_null(Value node);
/// Neither absent nor null.
inline bool is_set(Value node) { return node.exists() && !is_null(node); }
/// Empty for null, and for all that is no scalar.
inline std::string_view text_of(Value node) { return is_null(node) ? std::string_view() : node.text(); }
/// A string, in quotes if it would read as something else.
Value string_node(std::string_view text, Value at);

/// Whether an edit has left the node as it was.
inline bool is_untouched(Value node, Value edited) {
  return node.offset() == edited.offset() && node.type() == edited.type() &&
         (node.is_string()
              ? node.text().data() == edited.text().data() && node.text().size() == edited.text().size()
              : !node.exists() || node.is_shared_with(edited));
}

/// A list or map with the place and style of `like`. Members with an absent value are left out.
Value list_like(Context& context, Value like, std::span<const Value> items);
Value map_like(Context& context, Value like, std::vector<Member> members);

/// The member with a new value. Its key follows a scalar that was written elsewhere.
Member with_value(const Member& member, Value value);
/// `map` with the key set, or without it if the value is absent.
Value with_member(Context& context, Value map, std::string_view key, Value value);
Value with_metadata(Context& context, Value object, std::string_view key, Value value);
Value with_item(Context& context, Value list, std::size_t index, Value item);

/// The list with each item put through `edit`. It is the very same list if nothing changes.
template <class Edit>
Value edit_items(Context& context, Value list, const Edit& edit) {
  const std::span<const Value> items = list.items();
  std::vector<Value> edited;
  for (std::size_t i = 0; i < items.size() && !context.failed(); ++i) {
    const Value item = edit(items[i]);
    if (is_untouched(items[i], item)) continue;
    if (edited.empty()) edited.assign(items.begin(), items.end());
    edited[i] = item;
  }
  return edited.empty() ? list : list_like(context, list, edited);
}

/// The same for a map. `edit` takes a member and gives its value, or an absent one to remove it.
template <class Edit>
Value edit_members(Context& context, Value map, const Edit& edit) {
  const std::span<const Member> members = map.members();
  std::vector<Member> edited;
  for (std::size_t i = 0; i < members.size() && !context.failed(); ++i) {
    const Value value = edit(members[i]);
    if (is_untouched(members[i].value, value)) continue;
    if (edited.empty()) edited.assign(members.begin(), members.end());
    edited[i] = with_value(members[i], value);
  }
  return edited.empty() ? map : map_like(context, map, std::move(edited));
}

/// kustomize adds one and the same node to all the places of a label or annotation in an object, so a later
/// write to one of them shows in all. This gives a scalar that behaves so.
Value linked(Context& context, Value node);

/// What stands where `node` is written over `old`, whose style stays. If `old` is linked, it changes only
/// with `apply_linked_writes`.
Value overwrite(Context& context, Value old, Value node);
Value apply_linked_writes(Context& context, Value object);

/// Counts a copy of `node` that is to stand `depth` levels deep against the limits.
bool charge_copy(Context& context, Value at, Value node, std::size_t depth);

}  // namespace kfast::kustomize
