#include "kustomize/resolve.h"

#include <re2/re2.h>

#include <chrono>
#include <cmath>

#include "base/text.h"
#include "value/json_writer.h"
#include "value/yaml_scalar.h"

namespace kfast::kustomize {
namespace {

// A date or time as RFC 3339 has it, or empty if the text is none.
std::string canonical_timestamp(std::string_view text) {
  if (text.size() < 8 || text[4] != '-' || !is_digit(text[0])) return {};
  static const RE2 kTimestamp(
      R"((\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?)");
  std::array<std::string, 9> parts;
  auto& [year, month, day, mark, hour, minute, second, fraction, zone] = parts;
  if (!RE2::FullMatch(text, kTimestamp, &year, &month, &day, &mark, &hour, &minute, &second, &fraction,
                      &zone))
    return {};
  const auto number = [](const std::string& digits) {
    return static_cast<int>(parse_integer(digits).value_or(0));
  };
  const bool is_valid = (std::chrono::year(number(year)) / number(month) / number(day)).ok() &&
                        number(hour) < 24 && number(minute) < 60 && number(second) < 60;
  if (!is_valid || zone.empty() == is_one_of(mark, {"T", "t"})) return {};
  fraction = fraction.substr(0, 9);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}{}", year, number(month), number(day), number(hour),
                     number(minute), number(second), fraction.empty() ? "" : ".", fraction,
                     is_one_of(zone, {"", "+00:00", "-00:00"}) ? "Z" : zone);
}

// kustomize writes a `>` block out and reads it again, and that changes the breaks beside indented lines.
std::string refolded(std::string_view text) {
  const auto is_indented = [&](std::size_t at) { return text[at] == ' ' || text[at] == '\t'; };
  const bool stays_a_block =
      !text.ends_with(' ') && !contains(text, " \n") && std::ranges::none_of(text, [](char c) {
        return static_cast<unsigned char>(c) >= 0xf0 || (c >= 0 && c < ' ' && c != '\n' && c != '\t');
      });
  std::size_t start = text.find_first_not_of('\n');
  if (!stays_a_block || start == std::string_view::npos) return std::string(text);
  const bool adds_breaks = !is_indented(start);
  std::string result(text.substr(0, start));
  while (start < text.size()) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::size_t next = std::min(text.find_first_not_of('\n', end), text.size());
    std::size_t breaks = next - end;
    const bool is_last = next == text.size();
    if (adds_breaks && !is_indented(start) && (!is_last || breaks > 1)) ++breaks;
    const bool folds = !is_last && !is_indented(start) && !is_indented(next);
    result.append(text, start, end - start).append(folds ? breaks - 1 : breaks, '\n');
    if (folds && breaks == 1) result += ' ';
    start = next;
  }
  return result;
}

// Characters that kustomize refuses or alters on its way through JSON.
bool has_fragile_text(std::string_view text) {
  if (text.starts_with('\t') && contains(text, "\n")) return true;
  if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x7f; })) return false;
  static const RE2 kFragile(R"([\x{7f}-\x{9f}\x{2028}\x{2029}\x{fffe}\x{ffff}])");
  return RE2::PartialMatch(text, kFragile);
}

Value resolve_number(Context& context, Value node, Value number) {
  if (!std::isfinite(number.number()))
    return context.fail(node, "JSON cannot hold .inf or .nan; put the value in quotes");
  if (!number.is_integer() && number.number() >= 0x1p63 && number.number() <= 0x1p64 &&
      format_real(number.number()) != node.text()) {
    return context.hand_over(node, "kfast cannot hold all digits of this number");
  }
  return number;
}

Value resolve_scalar(Context& context, Value node, bool is_in_flow) {
  const std::string_view text = node.text();
  if (has_fragile_text(text)) return context.hand_over(node, "this text has a control character in it");
  if (style_of(node) == Style::folded && !is_in_flow)
    return Value::of_string(context.keep(node, refolded(text)));
  if (style_of(node) != Style::plain) return node;
  // Between brackets, these are written out in quotes.
  if (is_in_flow && (text.empty() || contains(text, ":"))) return node;
  const Value meaning = plain_meaning(text);
  if (meaning.is_number()) return resolve_number(context, node, meaning);
  const std::string timestamp = canonical_timestamp(text);
  return timestamp.empty() ? meaning : Value::of_string(context.keep(node, timestamp));
}

void check_key(Context& context, std::span<const Member> members, std::size_t index) {
  const Value key = members[index].key;
  if (key.text().size() > 1000 || has_fragile_text(key.text()) || key.text() == "<<")
    context.hand_over(key, "kfast is not sure what kustomize makes of this key");
  if (style_of(key) == Style::plain &&
      (!plain_meaning(key.text()).is_string() || !canonical_timestamp(key.text()).empty())) {
    context.fail(key, "kustomize takes only strings as keys, and does not read this one as a string");
  }
  // Large maps are sorted.
  for (std::size_t i = members.size() > Value::kSmallMap && index > 0 ? index - 1 : 0; i < index; ++i) {
    if (is_same_name(members[i].name(), key.text()))
      context.fail(position(members[i].key) > position(key) ? members[i].key : key,
                   "this key is in its map twice");
  }
}

class Resolver {
 public:
  Resolver(Context& context, bool is_written_out) : context_(context), is_written_out_(is_written_out) {}

  Value resolved(Value node, bool is_in_flow) {
    if (!is_written_out_ && style_of(node) == Style::folded) node = styled(node, Style::quoted);
    if (node.is_string()) return resolve_scalar(context_, node, is_in_flow).at_offset(position(node));
    if (!node.exists() || !context_.charge(node, node.size() * sizeof(Member))) return {};
    is_in_flow |= is_written_out_ && style_of(node) == Style::flow;
    return (node.is_list() ? list(node, is_in_flow) : map(node, is_in_flow)).at_offset(position(node));
  }

 private:
  Value list(Value node, bool is_in_flow) {
    const std::size_t first = items_.size();
    for (const Value item : node.items()) {
      const Value value = resolved(item, is_in_flow);
      items_.push_back(value);
    }
    const Value result = Value::of_list(context_.arena, std::span(items_).subspan(first));
    items_.resize(first);
    return result;
  }

  Value map(Value node, bool is_in_flow) {
    const std::size_t first = members_.size();
    const std::span<const Member> members = node.members();
    for (std::size_t i = 0; i < members.size(); ++i) {
      check_key(context_, members, i);
      const Value value = resolved(members[i].value, is_in_flow);
      members_.push_back({styled(members[i].key, Style::plain), value});
    }
    const Value result = Value::of_map(context_.arena, std::span(members_).subspan(first));
    members_.resize(first);
    return result;
  }

  Context& context_;
  bool is_written_out_;
  std::vector<Value> items_;
  std::vector<Member> members_;
};

bool needs_quotes(std::string_view text) {
  static const RE2 kSpecial(
      R"(^[ \t#,\[\]{}&*!|>'"%@`]|^[-?:]( |$)|^(---|\.\.\.)|: | #|[: ]$|[^ -~\x{a0}-\x{fffd}]|)"
      R"(^[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$)");
  if (!resolve_plain_scalar(text).is_string() || !canonical_timestamp(text).empty()) return true;
  const auto is_ordinary = [](char c) { return is_alphanumeric(c) || c == '-' || c == '.' || c == '/'; };
  if (is_alphanumeric(text[0]) && std::ranges::all_of(text, is_ordinary)) return false;
  return RE2::PartialMatch(text, kSpecial);
}

}  // namespace

Value plain_meaning(std::string_view text) {
  const Value meaning = resolve_plain_scalar(text);
  return meaning.is_bool() && text.size() < 4 ? Value::of_string(text) : meaning;
}

bool is_timestamp(std::string_view text) { return !canonical_timestamp(text).empty(); }

Value resolve(Context& context, Value node) { return Resolver(context, true).resolved(node, false); }

Value resolve_directly(Context& context, Value node) {
  return Resolver(context, false).resolved(node, false);
}

Value node_from_json(Context& context, Value value, const Text* origin, Numbers numbers) {
  const Value at = origin == nullptr ? value : origin->place_of(value.offset());
  if (value.is_string())
    return scalar(value.text(), needs_quotes(value.text()) ? Style::quoted : Style::string, at);
  if (value.is_integer() && numbers == Numbers::exact)
    return scalar(context.keep(at, std::to_string(value.integer())), Style::plain, at);
  if (value.is_number()) return scalar(context.keep(at, format_real(value.number())), Style::plain, at);
  if (value.is_bool()) return scalar(value.is_true() ? "true" : "false", Style::plain, at);
  if (!value.is_set() || context.failed()) return scalar("null", Style::plain, at);
  const Value like = styled(at, value.size() == 0 ? Style::flow : Style::plain);
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value item : value.items()) items.push_back(node_from_json(context, item, origin, numbers));
    return list_like(context, like, items);
  }
  std::vector<Member> members;
  members.reserve(value.size());
  for (const auto& [key, child] : value.members())
    members.push_back(
        {node_from_json(context, key, origin, numbers), node_from_json(context, child, origin, numbers)});
  return map_like(context, like, std::move(members));
}

}  // namespace kfast::kustomize
