#include "value/yaml_reader.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/utf8.h"
#include "value/yaml_events.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

class YamlComposer {
 public:
  YamlComposer(std::string_view text, std::uint32_t offset, TreeBuilder& builder)
      : events_(text, offset), builder_(builder) {}

  Parsed<Value> read_document() {
    Value root = Value::null();
    for (int documents = 0;;) {
      if (const auto stepped = events_.next(); !stepped) return pass_on(stepped);
      if (events_->type == YAML_STREAM_END_EVENT) return root;
      if (events_->type != YAML_DOCUMENT_START_EVENT) continue;
      if (++documents > 1) return syntax_error(events_.offset(), "`---` must start a line of its own");
      if (const auto stepped = events_.next(); !stepped) return pass_on(stepped);
      const Parsed<Node> node = read_value(0);
      if (!node) return pass_on(node);
      root = node->value;
    }
  }

 private:
  struct Node {
    Value value;
    std::string_view text;  // Of a scalar, as written.
    bool is_merge_key = false;
    std::size_t height = 0;
    std::size_t weight = 8;  // The bytes that it stands for with its aliases written out.

    void adopt(const Node& child) {
      height = std::max(height, child.height + 1);
      weight += child.weight;
    }
  };

  Parsed<Node> read_value(std::size_t depth) {
    Parsed<Node> node = read_node(depth);
    if (node && !std::isfinite(node->value.number())) {
      return syntax_error(node->value.offset(), "JSON cannot hold .inf or .nan; put the value in quotes");
    }
    return node;
  }

  Parsed<Node> read_node(std::size_t depth) {
    const std::size_t offset = events_.offset();
    if (flow_depth_ > kOrdinaryFlowDepth && ++deep_values_ > kMaxDeepFlowValues) {
      return syntax_error(offset,
                          fmt::format("more than the limit of {} values are nested in over {} brackets",
                                      kMaxDeepFlowValues, kOrdinaryFlowDepth),
                          SyntaxError::Cause::limit);
    }
    if (events_->type == YAML_ALIAS_EVENT) return read_alias(depth);
    const bool is_scalar = events_->type == YAML_SCALAR_EVENT;
    const bool is_list = events_->type == YAML_SEQUENCE_START_EVENT;
    const std::string anchor(view_of(is_scalar ? events_->data.scalar.anchor
                                     : is_list ? events_->data.sequence_start.anchor
                                               : events_->data.mapping_start.anchor));
    if (!is_scalar && depth >= kMaxDepth) return too_deep(offset);
    if (!anchor.empty()) anchors_.erase(anchor);
    Parsed<Node> node = is_scalar ? read_scalar() : is_list ? read_list(depth + 1) : read_map(depth + 1);
    if (!node) return node;
    node->value = node->value.at_offset(offset);
    if (!anchor.empty()) anchors_.emplace(anchor, *node);
    return node;
  }

  Parsed<Node> read_alias(std::size_t depth) {
    const auto anchored = anchors_.find(view_of(events_->data.alias.anchor));
    if (anchored == anchors_.end()) {
      return syntax_error(events_.offset(),
                          "no anchor earlier in this document defines this alias; "
                          "a value that starts with * needs quotes");
    }
    Node node = anchored->second;
    if (depth + node.height > kMaxDepth) return too_deep(events_.offset());
    alias_bytes_ += node.weight;
    if (alias_bytes_ > kMaxAliasBytes) {
      return syntax_error(events_.offset(),
                          fmt::format("aliases expand past the limit of {} MiB", kMaxAliasBytes >> 20),
                          SyntaxError::Cause::limit);
    }
    node.value = node.value.at_offset(events_.offset());
    node.is_merge_key = false;
    return node;
  }

  Parsed<Node> read_scalar() {
    const std::string_view text = events_.scalar_text(builder_.arena());
    const std::string_view tag = view_of(events_->data.scalar.tag);
    const bool is_plain = events_->data.scalar.plain_implicit != 0;
    Node node{Value::of_string(text), text, text == "<<" && (is_plain || tag == "tag:yaml.org,2002:merge")};
    node.weight += text.size();
    if (!tag.empty()) {
      const Result<Value> tagged = resolve_tagged_scalar(tag, text, builder_.arena());
      if (!tagged) return syntax_error(events_.offset(), tagged.error().message);
      node.value = *tagged;
    } else if (is_plain) {
      node.value = resolve_plain_scalar(text);
    }
    return node;
  }

  Parsed<Node> read_list(std::size_t depth) {
    const std::size_t brackets = events_->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE ? 1 : 0;
    flow_depth_ += brackets;
    const std::size_t opened = builder_.open_list();
    Node list{.height = 1};
    while (true) {
      if (const auto stepped = events_.next(); !stepped) return pass_on(stepped);
      if (events_->type == YAML_SEQUENCE_END_EVENT) break;
      const Parsed<Node> item = read_value(depth);
      if (!item) return pass_on(item);
      builder_.add_item(item->value);
      list.adopt(*item);
    }
    flow_depth_ -= brackets;
    list.value = builder_.close_list(opened);
    return list;
  }

  Parsed<Node> read_map(std::size_t depth) {
    const std::size_t brackets = events_->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE ? 1 : 0;
    flow_depth_ += brackets;
    const std::size_t opened = builder_.open_map();
    Node map{.height = 1};
    std::set<std::uint32_t> merged_keys;
    while (true) {
      if (const auto stepped = events_.next(); !stepped) return pass_on(stepped);
      if (events_->type == YAML_MAPPING_END_EVENT) break;
      const Parsed<Node> key = read_node(depth);
      if (!key) return pass_on(key);
      if (const auto stepped = events_.next(); !stepped) return pass_on(stepped);
      const Parsed<Node> value = read_value(depth);
      if (!value) return pass_on(value);
      const auto added =
          key->is_merge_key ? merge(value->value, merged_keys) : add_member(*key, value->value);
      if (!added) return pass_on(added);
      map.adopt(*key);
      map.adopt(*value);
    }
    flow_depth_ -= brackets;
    map.value = close_map(opened, merged_keys);
    return map;
  }

  Parsed<void> add_member(const Node& key, Value value) {
    const Result<Value> name = scalar_as_key(key.value, key.text, builder_.arena());
    if (!name) return syntax_error(key.value.offset(), name.error().message);
    builder_.add_member(name->at_offset(key.value.offset()), value);
    return {};
  }

  // Later members win, and in `<<: [a, b]` it is `a` that must.
  Parsed<void> merge(const Value& source, std::set<std::uint32_t>& merged_keys) {
    const std::span<const Value> maps = source.is_list() ? source.items() : std::span(&source, 1);
    for (std::size_t i = maps.size(); i-- > 0;) {
      const Value map = maps[i];
      if (!map.is_map()) return syntax_error(map.offset(), "`<<` takes a map or a list of maps");
      for (const Member& member : map.members()) {
        builder_.add_member(member.key, member.value);
        merged_keys.insert(member.key.offset());
      }
    }
    return {};
  }

  // To override a merged key, or be overridden by one, is no duplicate.
  Value close_map(std::size_t opened, const std::set<std::uint32_t>& merged_keys) {
    std::vector<DuplicateKey>& duplicates = builder_.duplicates();
    const auto known = static_cast<std::ptrdiff_t>(duplicates.size());
    const Value map = builder_.close_map(opened);
    const auto is_merged = [&](const DuplicateKey& pair) {
      return merged_keys.contains(pair.earlier.offset()) || merged_keys.contains(pair.later.offset());
    };
    duplicates.erase(std::remove_if(duplicates.begin() + known, duplicates.end(), is_merged),
                     duplicates.end());
    return map;
  }

  YamlEvents events_;
  TreeBuilder& builder_;
  std::map<std::string, Node, std::less<>> anchors_;
  std::size_t alias_bytes_ = 0;
  std::size_t flow_depth_ = 0;
  std::size_t deep_values_ = 0;
};

}  // namespace

Parsed<Value> read_yaml(std::string_view text, std::uint32_t offset, TreeBuilder& builder) {
  // Files that were joined with `cat` have a byte order mark at the start of each.
  if (text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
    offset += static_cast<std::uint32_t>(kByteOrderMark.size());
  }
  builder.restart();
  return YamlComposer(text, offset, builder).read_document();
}

}  // namespace kfast
