#include "config/yaml_document.h"

#include <yaml-cpp/yaml.h>

#include "base/text.h"
#include "value/yaml_reader.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

std::size_t offset_of(const YAML::Mark& mark) { return static_cast<std::size_t>(std::max(mark.pos, 0)); }

// yaml-cpp knows no merge keys, and its lookup finds the first of equal keys.
class NodeConverter {
 public:
  NodeConverter(Arena& arena, std::size_t text_size)
      : builder_(arena), most_bytes_(kBytesPerValue * text_size + kMaxAliasBytes) {}

  Parsed<Value> convert(const YAML::Node& node, std::size_t depth) {
    const std::size_t offset = offset_of(node.Mark());
    // An alias inside its own anchor ends here too.
    if (depth > kMaxDepth) return too_deep(offset);
    bytes_ += kBytesPerValue + node.Scalar().size();
    if (bytes_ > most_bytes_)
      return syntax_error(offset,
                          fmt::format("aliases expand past the limit of {} MiB", kMaxAliasBytes >> 20));
    const Parsed<Value> value = node.IsMap()        ? convert_map(node, depth + 1)
                                : node.IsSequence() ? convert_list(node, depth + 1)
                                : node.IsScalar()   ? convert_scalar(node)
                                                    : Value::null();
    if (!value) return pass_on(value);
    return value->at_offset(offset);
  }

 private:
  static constexpr std::size_t kBytesPerValue = 8;
  // The tags that yaml-cpp gives to scalars that have none.
  static constexpr std::string_view kPlainTag = "?";
  static constexpr std::string_view kQuotedTag = "!";

  static bool is_merge_key(const YAML::Node& key) {
    return key.Scalar() == "<<" && is_one_of(key.Tag(), {kPlainTag, "tag:yaml.org,2002:merge"});
  }

  std::string_view text_of(const YAML::Node& node) {
    return builder_.arena().copy(std::string_view(node.Scalar()));
  }

  Parsed<Value> convert_scalar(const YAML::Node& node) {
    const std::string_view text = text_of(node);
    if (node.Tag() == kPlainTag) return resolve_plain_scalar(text);
    if (node.Tag() == kQuotedTag) return Value::of_string(text);
    const Result<Value> tagged = resolve_tagged_scalar(node.Tag(), text, builder_.arena());
    if (!tagged) return syntax_error(offset_of(node.Mark()), tagged.error().message);
    return *tagged;
  }

  Parsed<Value> convert_list(const YAML::Node& node, std::size_t depth) {
    const std::size_t opened = builder_.open_list();
    for (const YAML::Node& item : node) {
      const Parsed<Value> value = convert(item, depth);
      if (!value) return pass_on(value);
      builder_.add_item(*value);
    }
    return builder_.close_list(opened);
  }

  Parsed<Value> convert_map(const YAML::Node& node, std::size_t depth) {
    const std::size_t opened = builder_.open_map();
    for (const auto& member : node) {
      const Parsed<Value> value = convert(member.second, depth);
      if (!value) return pass_on(value);
      bytes_ += member.first.Scalar().size();
      if (!is_merge_key(member.first)) {
        builder_.add_member(Value::of_string(text_of(member.first)), *value);
      } else if (!merge(*value)) {
        return syntax_error(offset_of(member.first.Mark()), "`<<` takes a map or a list of maps");
      }
    }
    return builder_.close_map(opened);
  }

  // Merged keys replace those written above them, and in `<<: [a, b]` it is `a` that wins.
  bool merge(const Value& source) {
    const std::span<const Value> maps = source.is_list() ? source.items() : std::span(&source, 1);
    for (std::size_t i = maps.size(); i-- > 0;) {
      if (!maps[i].is_map()) return false;
      for (const Member& member : maps[i].members()) builder_.add_member(member.key, member.value);
    }
    return true;
  }

  TreeBuilder builder_;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
};

}  // namespace

Parsed<Value> read_first_document(const std::string& text, Arena& arena) {
  try {
    return NodeConverter(arena, text.size()).convert(YAML::Load(text), 0);
  } catch (const YAML::Exception& error) {
    // What follows a colon is text from the file, which may be a credential.
    return syntax_error(std::min(offset_of(error.mark), text.size()), std::string(cut(error.msg, ':').first));
  }
}

}  // namespace kfast
