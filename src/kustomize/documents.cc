#include "kustomize/documents.h"

#include <deque>

#include "base/text.h"
#include "base/utf8.h"
#include "kustomize/composer.h"
#include "kustomize/node.h"
#include "kustomize/resolve.h"
#include "value/block_yaml_reader.h"
#include "value/yaml_reader.h"

namespace kfast::kustomize {
namespace {

std::size_t end_of_line(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size() - 1) + 1;
}

// Where the next line that starts with `---` starts, after the line at `at`.
std::size_t next_separator(std::string_view text, std::size_t at) {
  return std::min(text.find("\n---", at), text.size() - 1) + 1;
}

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }

bool is_separator(std::string_view rest) {
  return rest.starts_with("---") && is_blank_or_comment(cut(rest.substr(3), '\n').first);
}

struct Documents {
  std::vector<Value> nodes;
  bool has_separators = false;
};

Documents read_documents(Context& context, const Text& text) {
  const std::string_view all = text.content();
  TreeBuilder builder(context.arena);
  BlockYamlReader fast(all, builder);
  Documents documents;
  std::size_t start = all.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  while (start < all.size() && !context.failed()) {
    const std::size_t end = next_separator(all, start);
    if (is_separator(all.substr(start))) {
      start = end_of_line(all, start);
    } else if (documents.has_separators) {
      context.fail(text.place_of(start), "kustomize takes nothing but a comment after `---` on its line");
    }
    documents.has_separators |= end < all.size();
    const Value value = fast.read(start, end);
    const Value node = value.is_map() ? as_written(context, text, value) : compose(context, text, start, end);
    if (is_set(node)) documents.nodes.push_back(node);
    start = end;
  }
  return documents;
}

// The items of a List pass through JSON, which puts each string in quotes.
Value as_json_text(Context& context, Value node) {
  if (node.is_string()) return style_of(node) == Style::plain ? node : styled(node, Style::quoted);
  const auto below = [&](Value child) { return as_json_text(context, child); };
  const Value edited =
      node.is_list() ? edit_items(context, node, below)
                     : edit_members(context, node, [&](const Member& member) { return below(member.value); });
  return styled(edited, Style::flow);
}

// Annotations and comments through which kustomize talks to itself.
void check_for_directions(Context& context, const Text& text, std::span<const Value> objects) {
  for (const Value object : objects) {
    for (const Member& annotation : object["metadata"]["annotations"].members()) {
      if (annotation.name().starts_with("internal.config.kubernetes.io/"))
        context.hand_over(annotation.key, "this annotation is internal to kustomize");
    }
  }
  const std::string_view all = text.content();
  for (std::size_t at = all.find("# {"); at != std::string_view::npos;
       at = all.find("# {", end_of_line(all, at))) {
    const std::string_view comment = cut(all.substr(at), '\n').first;
    if (contains(comment, "\"x-kubernetes-") || contains(comment, "\"$ref\""))
      context.hand_over(text.place_of(at), "this comment gives kustomize a schema");
  }
}

}  // namespace

bool check_identity(Context& context, Value object) {
  const std::string_view kind = text_of(object["kind"]);
  if (!object.is_map()) {
    context.fail(object, "this document is {}, not an object",
                 object.is_list() ? "a list" : "a single value");
  } else if (kind.empty()) {
    context.fail(object, "this object has no kind");
  } else if (!kind.ends_with("List") && text_of(object["metadata"]["name"]).empty()) {
    context.fail(object, "this object has no metadata.name, which kustomize needs");
  }
  return !context.failed();
}

std::vector<Value> read_objects(Context& context, const Text& text) {
  if (!context.charge(text.place_of(0), text.content().size())) return {};
  const Documents documents = read_documents(context, text);
  std::deque<Value> waiting(documents.nodes.begin(), documents.nodes.end());
  // A List that is alone in its file is opened at once, and any other after the objects beside it.
  if (waiting.size() == 1 && !documents.has_separators && waiting[0]["items"].is_list() &&
      is_one_of(waiting[0]["kind"].text(), {"List", "ResourceList"})) {
    const std::span<const Value> items = waiting[0]["items"].items();
    waiting.assign(items.begin(), items.end());
  }
  std::vector<Value> objects;
  for (; !waiting.empty() && !context.failed(); waiting.pop_front()) {
    const Value node = waiting.front();
    if (is_null(node) || (!node.is_string() && node.size() == 0) || !check_identity(context, node)) continue;
    if (!node["kind"].text().ends_with("List") || !node["items"].exists()) {
      objects.push_back(node);
      continue;
    }
    const Value items = resolve_directly(context, node)["items"];
    if (items.is_set() && !items.is_list()) context.fail(items, "the items of a List must be a list");
    for (const Value item : items.items())
      waiting.push_back(as_json_text(context, node_from_json(context, item, nullptr, Numbers::exact)));
  }
  check_for_directions(context, text, objects);
  return objects;
}

const std::vector<Value>& read_objects(Context& context, Value named_at, LoadedFile& file) {
  return context.share(named_at, file.objects,
                       [&](Context& inner) { return read_objects(inner, file.text()); });
}

Value read_first_document(Context& context, const Text& text, std::uint32_t offset) {
  const std::string_view all = text.content();
  std::size_t start = all.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  while (start < all.size() && (all[start] == '%' || is_blank_or_comment(cut(all.substr(start), '\n').first)))
    start = end_of_line(all, start);
  TreeBuilder builder(context.arena);
  Parsed<Value> document =
      read_yaml(all.substr(0, all.empty() ? 0 : next_separator(all, start)), offset, builder);
  if (document) return *document;
  document.error().offset -= offset;
  return report_syntax(context, text, document.error());
}

Value read_settings(Context& context, Value named_at, LoadedFile& file) {
  return context.share(named_at, file.settings, [&](Context& inner) {
    withhold_if_about_secrets(inner, file);
    return read_first_document(inner, file.text(), (*file.part)->start);
  });
}

}  // namespace kfast::kustomize
