#include "kustomize/json_patch.h"

#include "base/text.h"
#include "kustomize/documents.h"
#include "kustomize/resolve.h"
#include "kustomize/resource.h"
#include "value/json_reader.h"
#include "value/json_writer.h"

namespace kfast::kustomize {
namespace {

using Pointer = std::vector<std::string_view>;

class Operation {
 public:
  Operation(Context& context, Value operation, std::string_view object_name)
      : context_(context), operation_(operation), object_name_(object_name) {}

  Value apply(Value object) {
    const std::string_view name = operation_["op"].text();
    if (!is_one_of(name, {"add", "remove", "replace", "move", "copy", "test"}))
      return context_.fail(operation_, "op must be add, remove, replace, move, copy or test");
    Value value = operation_["value"];
    if (name == "move" || name == "copy") {
      const Pointer from = pointer("from");
      value = get(object, from);
      if (name == "move") object = edit(object, from, Change::remove, {});
      if (value[kHistoryAnnotation].exists() || value["annotations"][kHistoryAnnotation].exists())
        return context_.hand_over(operation_, "this copies annotations that are internal to kustomize");
    }
    if (!value.exists()) value = scalar("null", Style::plain, operation_);
    const Pointer path = pointer("path");
    if (name == "test") {
      // kustomize compares the JSON text, in which such characters have several spellings.
      if (std::ranges::any_of(to_json(value), [](char c) { return c == '\\' || (c & 0x80) != 0; }))
        return context_.hand_over(operation_, "this tests for text with special characters");
      const Value found = get(object, path);
      if ((found.exists() ? resolve(context_, found) : Value::null()) == resolve(context_, value))
        return object;
      return context_.fail(operation_, "this test fails for {}", object_name_);
    }
    charge_copy(context_, operation_, value, path.size());
    return edit(object, path,
                name == "remove"    ? Change::remove
                : name == "replace" ? Change::replace
                                    : Change::add,
                value);
  }

 private:
  enum class Change : std::uint8_t { add, remove, replace };

  Pointer pointer(std::string_view field) {
    const std::string_view text = text_of(operation_[field]);
    if (text.empty() && is_set(operation_[field]))
      context_.hand_over(operation_, "kfast patches only parts of an object");
    if (!contains(text, "/"))
      context_.fail(operation_, "this operation needs a `{}` such as /spec/replicas", field);
    // What stands before the first slash is ignored.
    Pointer steps = split(text, '/');
    if (!steps.empty()) steps.erase(steps.begin());
    for (std::string_view& step : steps) {
      if (!contains(step, "~")) continue;
      std::string unescaped(step);
      replace_all(unescaped, "~1", "/");
      replace_all(unescaped, "~0", "~");
      step = context_.keep(operation_, unescaped);
    }
    return steps;
  }

  Value missing(std::string_view step) {
    return context_.fail(operation_, "this operation does not fit {}: there is no {} on its path",
                         object_name_, in_quotes(step));
  }

  // A position among `count`, which counts from the end if it is negative.
  static std::optional<std::size_t> index_of(std::string_view step, std::size_t count) {
    const auto size = static_cast<std::int64_t>(count);
    const std::int64_t index = parse_integer(step).value_or(size);
    if (index >= size || index < -size) return std::nullopt;
    return index < 0 ? index + size : index;
  }

  // Absent without a fault only for a key that a map lacks.
  Value child(Value node, std::string_view step) {
    if (node.is_map()) return node[step];
    const auto index = index_of(step, node.size());
    return index ? node.items()[*index] : missing(step);
  }

  Value get(Value node, std::span<const std::string_view> path) {
    for (const std::string_view step : path) node = child(node, step);
    return node;
  }

  Value edit(Value node, std::span<const std::string_view> path, Change change, Value value) {
    if (context_.failed()) return {};
    const std::string_view step = path[0];
    if (path.size() > 1) {
      const Value below = child(node, step);
      if (!is_set(below)) return missing(step);
      value = edit(below, path.subspan(1), change, value);
      if (context_.failed()) return {};
      return node.is_map() ? with_member(context_, node, step, value)
                           : with_item(context_, node, *index_of(step, node.size()), value);
    }
    if (node.is_map()) return edit_map(node, step, change, value);
    const std::size_t places = node.size() + (change == Change::add ? 1 : 0);
    const auto index = change == Change::add && step == "-" ? node.size() : index_of(step, places);
    if (!node.is_list() || !index) return missing(step);
    std::vector<Value> items(node.items().begin(), node.items().end());
    const auto at = static_cast<std::ptrdiff_t>(*index);
    if (change != Change::add) items.erase(items.begin() + at);
    if (change != Change::remove) items.insert(items.begin() + at, value);
    return list_like(context_, styled(node, Style::plain), items);
  }

  Value edit_map(Value map, std::string_view key, Change change, Value value) {
    if (change == Change::remove) {
      if (!map[key].exists()) return missing(key);
      const Value rest = with_member(context_, map, key, {});
      return styled(rest, style_of(rest), position(operation_));
    }
    const Member* written = operation_.find("value");
    const Member member = {scalar(key, Style::string, written == nullptr ? operation_ : written->key), value};
    std::vector<Member> members(map.members().begin(), map.members().end());
    const Member* old = map.find(key);
    (old == nullptr ? members.emplace_back() : members[old - map.members().data()]) = member;
    return map_like(context_, styled(map, Style::plain), std::move(members));
  }

  Context& context_;
  Value operation_;
  std::string_view object_name_;
};

}  // namespace

Value read_operations(Context& context, const Text& text) {
  Value list;
  if (text.content().starts_with('[')) {
    TreeBuilder builder(context.arena);
    const Parsed<Value> json = JsonReader().read(text.content(), 0, builder);
    if (!json) {
      return context.fail(text.place_of(json.error().offset),
                          "a patch that starts with [ must be strict JSON: {}", json.error().message);
    }
    list = *json;
  } else {
    list = read_first_document(context, text, 0);
  }
  if (list.is_set() && !list.is_list())
    return context.fail(text.place_of(0), "a JSON patch must be a list of operations");
  return list.is_set() ? node_from_json(context, list, &text) : Value();
}

Value apply_operations(Context& context, Value object, Value operations, std::string_view object_name) {
  for (const Value operation : operations.items()) {
    if (!context.failed()) object = Operation(context, operation, object_name).apply(object);
  }
  return object;
}

}  // namespace kfast::kustomize
