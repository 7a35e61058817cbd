#include "kustomize/strategic_merge.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "kustomize/files.h"
#include "kustomize/kinds.h"

namespace kfast::kustomize {
namespace {

constexpr std::string_view kDirective = "$patch";

// The values of an item's two merge keys. The second may be missing.
struct KeyPair {
  std::string_view first;
  std::string_view second;

  bool operator==(const KeyPair&) const = default;
};

// Where there is nothing to merge with, kustomize merges the patch with itself. That is what `old` being
// shared with `patch` means below.
class Merger {
 public:
  explicit Merger(Context& context) : context_(context) {}

  Value merge(Value old, Value patch, Value rules) {
    if (is_null(patch) || context_.failed()) return {};
    if (!patch.exists() && old.is_string())
      return is_null(old) && old.text().empty() ? Value() : requoted(old);
    if (is_set(old) && patch.exists() && old.type() != patch.type()) {
      return context_.fail(patch, "the patch has {} here, and the object has {}", shape_of(patch),
                           shape_of(old));
    }
    if (patch.is_string()) return merge_scalars(old, patch);
    if (old.is_map() || patch.is_map()) return merge_maps(old, patch, rules);
    if (rules["$keys"].exists()) return merge_lists(old, patch, rules);
    return patch.exists() ? overwrite(context_, old, patch) : old;
  }

 private:
  static std::string_view shape_of(Value node) {
    return node.is_string() ? "a single value" : describe(node.type());
  }

  // A string such as `yes` gets quotes in passing, and so makes a string of what is later patched over it.
  static Value requoted(Value node) {
    if (style_of(node) != Style::string || style_of(string_node(node.text(), node)) != Style::quoted)
      return node;
    return node.at_offset(without_quotes(node).offset() | styled(node, Style::quoted).offset());
  }

  Value merge_scalars(Value old, Value patch) {
    if (!old.exists() || is_untouched(old, patch)) return requoted(patch);
    // What a patch only repeats, such as a merge key, stays where it was first written.
    const bool repeats = old.text() == patch.text() && old.exists() &&
                         (style_of(old) == Style::plain) == (style_of(patch) == Style::plain);
    return overwrite(context_, old, repeats ? styled(patch, style_of(patch), position(old)) : patch);
  }

  // Settles what `$patch` asks for. False if the node is to be deleted.
  bool follow(Value directive, Value& old, Value& patch, Value rest) {
    if (directive.exists() && !is_one_of(directive.text(), {"merge", "replace", "delete"})) {
      if (!is_set(old)) context_.hand_over(directive, "kustomize may keep this unknown $patch as a field");
      context_.fail(directive, "$patch must be merge, replace or delete");
    }
    if (!is_set(old) || old.is_shared_with(patch) || directive.text() == "replace")
      old = overwrite(context_, old, rest);
    patch = rest;
    return directive.text() != "delete" && !context_.failed();
  }

  static Value like(Value old, Value patch) {
    return old.size() == 0 && patch.exists() ? styled(old, style_of(patch)) : old;
  }

  Value merge_maps(Value old, Value patch, Value rules) {
    // An object inside of a custom resource is known by its kind too.
    for (const Value source : {old, patch}) {
      if (!rules.exists() && source["kind"].exists())
        rules = merge_rules(source["apiVersion"].text(), source["kind"].text());
    }
    if (!patch.exists())
      return edit_members(
          context_, old, [&](const Member& member) { return merge(member.value, {}, rules[member.name()]); });
    if (!follow(patch[kDirective], old, patch, with_member(context_, patch, kDirective, {}))) return {};
    std::vector<Member> members(old.members().begin(), old.members().end());
    for (const Member& member : patch.members()) {
      if (old.find(member.name()) == nullptr && patch.find(member.name()) == &member)
        members.push_back({member.key, {}});
    }
    // Of two writes to a linked scalar, that under the later key wins.
    std::vector<Member*> by_name;
    by_name.reserve(members.size());
    for (Member& member : members) by_name.push_back(&member);
    std::ranges::stable_sort(by_name, {}, &Member::name);
    bool removes = false;
    for (Member* member : by_name) {
      const Member* patched = patch.find(member->name());
      const Value value =
          merge(member->value, patched == nullptr ? Value() : patched->value, rules[member->name()]);
      if (patched != nullptr && position(value) == position(patched->value))
        member->key = styled(member->key, style_of(member->key), position(patched->key));
      removes = removes || (member->value.exists() && patched != nullptr && !value.exists());
      member->value = value;
    }
    // A finding about a missing field stands at its map.
    const Value shape = like(old, patch);
    return map_like(context_, removes ? styled(shape, style_of(shape), position(patch)) : shape,
                    std::move(members));
  }

  Value merge_lists(Value old, Value patch, Value rules) {
    if (patch.exists()) {
      std::vector<Value> rest(patch.items().begin(), patch.items().end());
      const auto first = std::ranges::find_if(rest, [](Value item) { return item[kDirective].exists(); });
      const Value directive =
          is_set(old) && first != rest.end() && first->size() == 1 ? (*first)[kDirective] : Value();
      if (directive.exists()) rest.erase(first);
      if (!follow(directive, old, patch, directive.exists() ? list_like(context_, patch, rest) : patch))
        return {};
    }
    const std::span<const Value> keys = rules["$keys"].items();
    for (const Value list : {old, patch}) {
      for (const Value item : list.items()) {
        const bool has_odd_second =
            keys.size() == 2 && item[keys[1].text()].exists() && text_of(item[keys[1].text()]).empty();
        if (context_.files.is_in_repository() && !keys.empty() && item.is_map() &&
            !item[keys[0].text()].exists() && first_key(item, keys).empty() && !item[kDirective].exists())
          return context_.fail(item, "this item has no {}", keys[0].text());
        if (first_key(item, keys).empty() || has_odd_second)
          return context_.hand_over(item, "kfast cannot merge this item of a list, which lacks a merge key");
      }
    }
    const auto has_second = [&](Value item) { return item[keys[1].text()].exists(); };
    const bool needs_both = keys.size() == 2 && (std::ranges::any_of(old.items(), has_second) ||
                                                 std::ranges::any_of(patch.items(), has_second));
    const std::vector<Value> items =
        needs_both ? merge_by_two_keys(old, patch, rules) : merge_by_one_key(old, patch, rules);
    return std::ranges::equal(old.items(), items, is_untouched)
               ? old
               : list_like(context_, like(old, patch), items);
  }

  static std::string_view first_key(Value item, std::span<const Value> keys) {
    return text_of(keys.empty() ? item : item[keys[0].text()]);
  }

  // An item of the object outlasts one of the patch that was meant to replace it.
  static bool is_kept(Value old, Value patch) {
    return old.exists() && patch[kDirective].text() == "replace" && !old.is_shared_with(patch);
  }

  std::vector<Value> merge_by_one_key(Value old, Value patch, Value rules) {
    struct Match {
      Value old;
      Value patch;
      Value repeated;
    };
    const std::span<const Value> keys = rules["$keys"].items();
    std::vector<Match> matches;
    std::unordered_map<std::string_view, std::size_t> by_key;
    const auto match_of = [&](Value item) -> Match& {
      const auto [entry, is_new] = by_key.emplace(first_key(item, keys), matches.size());
      return is_new ? matches.emplace_back() : matches[entry->second];
    };
    for (const Value item : patch.items()) {
      if (Match& match = match_of(item); !match.patch.exists()) match.patch = item;
    }
    for (const Value item : old.items()) {
      Match& match = match_of(item);
      (match.old.exists() ? match.repeated : match.old) = item;
    }
    std::vector<Value> items;
    for (const Match& match : matches) {
      Value item = merge(match.old, match.patch, rules);
      if (!item.exists()) continue;
      // A scalar that is on one side only is written anew, and loses its type.
      const bool is_in_both = match.old.exists() && match.patch.exists() && !old.is_shared_with(patch);
      const Value written = match.old.exists() ? match.old : match.patch;
      if (keys.empty())
        item = !is_in_both && style_of(written) == Style::string ? styled(written, Style::plain) : written;
      items.push_back(match.repeated.exists()           ? match.repeated
                      : is_kept(match.old, match.patch) ? match.old
                                                        : item);
    }
    return items;
  }

  // The pairs in the order of merging. One that lacks its second value takes that of another with the same
  // first.
  static std::vector<KeyPair> completed(const std::vector<KeyPair>& all) {
    std::vector<KeyPair> pairs;
    for (const KeyPair& pair : all) {
      if (std::ranges::count(pairs, pair) == 0) pairs.push_back(pair);
    }
    for (KeyPair& outer : pairs) {
      const KeyPair start = outer;
      for (KeyPair& inner : pairs) {
        if (start.first != inner.first) continue;
        if (start.second == inner.second || inner.second.empty()) {
          outer = inner = start;
        } else if (start.second.empty()) {
          outer = inner;
        }
      }
    }
    return pairs;
  }

  // Ports, where some name a protocol. The object's items end up last, and one that lacks the protocol
  // neither merges with nor tolerates an item of the patch that has it.
  std::vector<Value> merge_by_two_keys(Value old, Value patch, Value rules) {
    const std::size_t count = old.size() + patch.size();
    if (!context_.charge(old, 16 * count * count)) return {};
    const std::span<const Value> keys = rules["$keys"].items();
    const auto pair_of = [&](Value item) {
      return KeyPair{text_of(item[keys[0].text()]), text_of(item[keys[1].text()])};
    };
    std::vector<Value> olds(old.items().begin(), old.items().end());
    std::vector<Value> own_patches(patch.items().begin(), patch.items().end());
    std::vector<Value>& patches = old.is_shared_with(patch) ? olds : own_patches;
    std::vector<KeyPair> pairs;
    pairs.reserve(patches.size() + olds.size());
    pairs.reserve(patches.size() + olds.size());
    for (const Value item : patches) pairs.push_back(pair_of(item));
    for (const Value item : olds) pairs.push_back(pair_of(item));
    std::vector<Value> items;
    for (const KeyPair& pair : completed(pairs)) {
      const auto is_found = [&](Value item) {
        return pair.second.empty() ? pair_of(item).first == pair.first : pair_of(item) == pair;
      };
      const auto is_replaced = [&](Value item) { return is_found(item) && !pair_of(item).second.empty(); };
      const auto in_old = std::ranges::find_if(olds, is_found);
      const auto in_patch = std::ranges::find_if(patches, is_found);
      const Value old_item = in_old == olds.end() ? Value() : *in_old;
      const Value patch_item = in_patch == patches.end() ? Value() : *in_patch;
      const Value item =
          old_item.exists() || patch_item.exists() ? merge(old_item, patch_item, rules) : Value();
      if (patch_item.exists()) *in_patch = with_member(context_, patch_item, kDirective, {});
      if (!item.exists()) {
        std::erase_if(olds, is_replaced);
        continue;
      }
      if (old_item.exists() && !is_kept(old_item, patch_item)) *in_old = item;
      const auto known = std::ranges::find_if(items, is_replaced);
      (known == items.end() ? items.emplace_back() : *known) = item;
    }
    for (const Value item : olds) {
      const KeyPair pair = pair_of(item);
      std::erase_if(items, [&](Value other) {
        return pair.second.empty() ? pair_of(other).first == pair.first : pair_of(other) == pair;
      });
      items.push_back(item);
    }
    return items;
  }

  Context& context_;
};

}  // namespace

Value strategic_merge(Context& context, Value object, Value patch) {
  return Merger(context).merge(object, patch, {});
}

}  // namespace kfast::kustomize
