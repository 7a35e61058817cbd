#include "kustomize/composer.h"

#include <map>
#include <set>

#include "base/text.h"
#include "kustomize/node.h"
#include "kustomize/resolve.h"
#include "manifest/diagnosis.h"
#include "value/yaml_events.h"
#include "value/yaml_reader.h"

namespace kfast::kustomize {
namespace {

Value unquoted(std::string_view text, Value at) {
  return scalar(
      text,
      plain_meaning(text).is_string() && !is_timestamp(text) && text != "<<" ? Style::string : Style::plain,
      at);
}

class NodeComposer {
 public:
  NodeComposer(Context& context, const Text& text, std::size_t start, std::size_t end)
      : context_(context),
        text_(text),
        events_(text.content().substr(start, end - start), static_cast<std::uint32_t>(start)) {}

  Value document() {
    if (!step() || !step() || events_->type != YAML_DOCUMENT_START_EVENT || !step()) return {};
    const Value root = node(0);
    return step() ? root : Value();
  }

 private:
  bool step() {
    if (context_.failed()) return false;
    if (const auto stepped = events_.next(); !stepped) report_syntax(context_, text_, stepped.error());
    return !context_.failed();
  }

  Value node(std::size_t depth) {
    const Value at = text_.place_of(events_.offset());
    if (events_->type == YAML_ALIAS_EVENT) return alias(at, depth);
    if (depth >= kMaxDepth) return report_syntax(context_, text_, too_deep(events_.offset()).value());
    // libyaml's time for a value grows with the brackets around it.
    if (flow_depth_ > kOrdinaryFlowDepth) context_.charge(at, kMaxBuildBytes / kMaxDeepFlowValues);
    const bool is_scalar = events_->type == YAML_SCALAR_EVENT;
    const bool is_list = events_->type == YAML_SEQUENCE_START_EVENT;
    const auto& data = events_->data;
    const std::string anchor(view_of(is_scalar ? data.scalar.anchor
                                     : is_list ? data.sequence_start.anchor
                                               : data.mapping_start.anchor));
    const std::string_view tag = view_of(is_scalar ? data.scalar.tag
                                         : is_list ? data.sequence_start.tag
                                                   : data.mapping_start.tag);
    if (!tag.empty() && (!is_scalar || tag != YAML_STR_TAG))
      return context_.hand_over(at, "kfast builds with no tag but !!str");
    if (!anchor.empty()) anchors_.erase(anchor);
    const Value value = is_scalar ? scalar_node(at, !tag.empty())
                        : is_list ? list(at, depth)
                                  : map(at, depth);
    if (!anchor.empty()) anchors_.emplace(anchor, value);
    return value;
  }

  Value alias(Value at, std::size_t depth) {
    const auto anchored = anchors_.find(view_of(events_->data.alias.anchor));
    if (anchored == anchors_.end()) {
      return context_.fail(
          at,
          "no anchor earlier in this document defines this alias; a value that starts with * needs quotes");
    }
    charge_copy(context_, at, anchored->second, depth);
    return styled(anchored->second, style_of(anchored->second), position(at));
  }

  Value scalar_node(Value at, bool is_tagged) {
    const std::string_view content = events_.scalar_text(context_.arena);
    switch (events_->data.scalar.style) {
      case YAML_PLAIN_SCALAR_STYLE:
        if (flow_depth_ > 0 && contains(content, "?"))
          return context_.hand_over(at, "kustomize may stumble on a question mark between brackets");
        return is_tagged ? scalar(content, Style::string, at) : unquoted(content, at);
      case YAML_FOLDED_SCALAR_STYLE:
        return scalar(content, Style::folded, at);
      case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
        if (contains(content, "/") && escapes_slash())
          return context_.fail(at, "kustomize does not know the escape \\/");
        [[fallthrough]];
      default:
        return scalar(content, Style::quoted, at);
    }
  }

  [[nodiscard]] bool escapes_slash() const {
    const std::string_view all = text_.content();
    for (std::size_t i = all.find('"', events_.offset()) + 1; i + 1 < all.size() && all[i] != '"'; ++i) {
      if (all[i] == '\\' && all[++i] == '/') return true;
    }
    return false;
  }

  Value list(Value at, std::size_t depth) {
    const std::size_t brackets = events_->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE ? 1 : 0;
    flow_depth_ += brackets;
    std::vector<Value> items;
    while (step() && events_->type != YAML_SEQUENCE_END_EVENT) items.push_back(node(depth + 1));
    flow_depth_ -= brackets;
    return list_like(context_, styled(at, brackets > 0 ? Style::flow : Style::plain), items);
  }

  Value map(Value at, std::size_t depth) {
    const std::size_t brackets = events_->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE ? 1 : 0;
    flow_depth_ += brackets;
    std::vector<Member> members;
    Value merged;
    while (step() && events_->type != YAML_MAPPING_END_EVENT) {
      const Value key = node(depth + 1);
      if (!key.is_string()) return context_.fail(key, "a key cannot be {}", describe(key.type()));
      if (!step()) break;
      const Value value = node(depth + 1);
      if (key.text() != "<<" || style_of(key) != Style::plain) {
        members.push_back({key, value});
      } else if (std::exchange(merged, value).exists()) {
        return context_.hand_over(key, "this map has two merge keys");
      }
    }
    flow_depth_ -= brackets;
    if (merged.exists()) add_merged(members, merged);
    return map_like(context_, styled(at, brackets > 0 ? Style::flow : Style::plain), std::move(members));
  }

  // The map's own keys win wherever they stand, and then those of the earlier map.
  void add_merged(std::vector<Member>& members, const Value& merged) {
    std::set<std::string_view> taken;
    for (const Member& member : members) taken.insert(member.name());
    for (const Value source : merged.is_list() ? merged.items() : std::span(&merged, 1)) {
      if (!source.is_map()) context_.fail(source, "`<<` takes a map or a list of maps");
      for (const Member& member : source.members()) {
        if (taken.insert(member.name()).second) members.push_back(member);
      }
    }
  }

  Context& context_;
  const Text& text_;
  YamlEvents events_;
  std::map<std::string, Value, std::less<>> anchors_;
  std::size_t flow_depth_ = 0;
};

}  // namespace

Value compose(Context& context, const Text& text, std::size_t start, std::size_t end) {
  return NodeComposer(context, text, start, end).document();
}

Value as_written(Context& context, const Text& text, Value value) {
  const std::string_view written = text.content().substr(value.offset());
  const Value at = text.place_of(value.offset());
  if (value.is_string())
    return written[0] == '"' || written[0] == '\'' || written[0] == '|'
               ? scalar(value.text(), Style::quoted, at)
               : unquoted(value.text(), at);
  if (!value.is_list() && !value.is_map())
    return unquoted(written.substr(0, written.find_first_of(" \n,]}")), at);
  const Value like = styled(at, written[0] == '[' || written[0] == '{' ? Style::flow : Style::plain);
  if (value.is_list()) {
    std::vector<Value> items;
    items.reserve(value.size());
    for (const Value item : value.items()) items.push_back(as_written(context, text, item));
    return list_like(context, like, items);
  }
  std::vector<Member> members;
  members.reserve(value.size());
  for (const auto& [key, child] : value.members())
    members.push_back({as_written(context, text, key), as_written(context, text, child)});
  return map_like(context, like, std::move(members));
}

Value report_syntax(Context& context, const Text& text, const SyntaxError& error) {
  const Value at = text.place_of(error.offset);
  if (text.content().starts_with("\xff\xfe") || text.content().starts_with("\xfe\xff"))
    return context.hand_over(at, "this file is in UTF-16");
  // kustomize's parser is more lenient with tabs near comments.
  const std::string_view rest =
      text.content().substr(std::min<std::size_t>(error.offset, text.content().size()));
  if (rest.starts_with('\t') && (trim(cut(rest, '\n').first).empty() || trim(rest).starts_with('#')))
    return context.hand_over(at, "kfast is not sure that kustomize takes a tab here");
  const SourceFiles::Part* file = context.files.sources()->find(position(at));
  if (file == nullptr || file->source.text().size() != text.content().size())
    return context.fail(at, "{}", error.message);
  context.stop({Fault::Kind::faulty, diagnose_syntax(file->source, file->source.text(), error)});
  return {};
}

}  // namespace kfast::kustomize
