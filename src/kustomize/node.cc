#include "kustomize/node.h"

#include <algorithm>

#include "base/text.h"
#include "value/yaml_reader.h"
#include "value/yaml_scalar.h"

namespace kfast::kustomize {
namespace {

constexpr std::uint32_t kLinkBit = 1U << 29;

// Linked scalars belong together if they have the same text in memory.
bool is_linked(Value node) { return node.is_string() && (node.offset() & kLinkBit) != 0; }

Value with_link_replaced(Context& context, Value node, Value old, Value fresh) {
  if (node.is_string()) return is_linked(node) && node.text().data() == old.text().data() ? fresh : node;
  const auto below = [&](Value child) { return with_link_replaced(context, child, old, fresh); };
  if (node.is_list()) return edit_items(context, node, below);
  return edit_members(context, node, [&](const Member& member) { return below(member.value); });
}

// False once a limit is passed.
bool weigh(Value node, std::size_t depth, std::size_t& bytes) {
  bytes += sizeof(Member) + node.text().size();
  if (depth > kMaxDepth || bytes > kMaxAliasBytes) return false;
  return std::ranges::all_of(node.items(), [&](Value item) { return weigh(item, depth + 1, bytes); }) &&
         std::ranges::all_of(node.members(), [&](const Member& member) {
           bytes += member.name().size();
           return weigh(member.value, depth + 1, bytes);
         });
}

}  // namespace

bool is_null(Value node) {
  return node.is_string() && node.text().size() <= 4 && style_of(node) == Style::plain &&
         is_one_of(node.text(), {"", "null", "~", "Null", "NULL"});
}

Value string_node(std::string_view text, Value at) {
  return scalar(text, text.empty() || resolve_plain_scalar(text).is_string() ? Style::string : Style::quoted,
                at);
}

Value list_like(Context& context, Value like, std::span<const Value> items) {
  context.charge(like, items.size_bytes());
  return Value::of_list(context.arena, items).at_offset(like.offset());
}

Value map_like(Context& context, Value like, std::vector<Member> members) {
  std::erase_if(members, [](const Member& member) { return !member.value.exists(); });
  context.charge(like, members.size() * sizeof(Member));
  return Value::of_map(context.arena, members).at_offset(like.offset());
}

Member with_value(const Member& member, Value value) {
  const bool has_moved = value.exists() && position(value) != position(member.value);
  return {has_moved ? styled(member.key, style_of(member.key), position(value)) : member.key, value};
}

Value with_member(Context& context, Value map, std::string_view key, Value value) {
  const Member* found = map.find(key);
  if (is_untouched(found == nullptr ? Value() : found->value, value)) return map;
  std::vector<Member> members;
  members.reserve(map.size() + 1);
  members.assign(map.members().begin(), map.members().end());
  if (found == nullptr) {
    members.push_back({scalar(key, Style::plain, value), value});
  } else {
    members[found - map.members().data()] = with_value(*found, value);
  }
  return map_like(context, map.is_map() ? map : empty_map_at(value), std::move(members));
}

Value with_metadata(Context& context, Value object, std::string_view key, Value value) {
  return with_member(context, object, "metadata", with_member(context, object["metadata"], key, value));
}

Value with_item(Context& context, Value list, std::size_t index, Value item) {
  std::vector<Value> items(list.items().begin(), list.items().end());
  items.resize(std::max(items.size(), index + 1));
  items[index] = item;
  return list_like(context, list, items);
}

Value linked(Context& context, Value node) {
  // With a byte more, so that an empty text has an address of its own too.
  std::string_view text = context.keep(node, std::string(node.text()) + ' ');
  if (!text.empty()) text.remove_suffix(1);
  return Value::of_string(text).at_offset(node.offset() | kLinkBit);
}

Value overwrite(Context& context, Value old, Value node) {
  if (!old.exists() || !node.exists()) return node;
  if (!node.is_string()) return old.size() > 0 ? styled(node, style_of(old)) : node;
  const bool keeps_quotes = old.is_string() && style_of(old) >= Style::quoted;
  node = styled(node, keeps_quotes ? style_of(old) : std::min(style_of(node), Style::string));
  if (!is_linked(old)) return node;
  std::erase_if(context.linked_writes,
                [&](const auto& write) { return write.first.text().data() == old.text().data(); });
  context.linked_writes.emplace_back(old, node);
  return old;
}

Value apply_linked_writes(Context& context, Value object) {
  for (const auto& [old, node] : std::exchange(context.linked_writes, {}))
    object = with_link_replaced(context, object, old, linked(context, node));
  return object;
}

bool charge_copy(Context& context, Value at, Value node, std::size_t depth) {
  std::size_t bytes = 0;
  if (weigh(node, depth, bytes)) return context.charge(at, bytes);
  context.fail(at, "this copies more than the limit of {} MiB, or nests deeper than {} levels",
               kMaxAliasBytes >> 20, kMaxDepth);
  return false;
}

}  // namespace kfast::kustomize
