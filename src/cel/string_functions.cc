#include <cstring>

#include "base/text.h"
#include "base/utf8.h"
#include "cel/library.h"
#include "cel/printing.h"

namespace kfast::cel {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t after_character(std::string_view text, std::size_t at) {
  do {
    ++at;
  } while (at < text.size() && is_continuation_byte(text[at]));
  return at;
}

// Where the character with this index starts. The index just past the last one is allowed.
std::size_t byte_offset(std::string_view text, std::int64_t index) {
  std::size_t at = 0;
  for (; index > 0 && at < text.size(); --index) at = after_character(text, at);
  return index == 0 ? at : kNowhere;
}

// Unlike string_view::find, takes linear time whatever the text.
std::size_t find_part(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (part.empty()) return from;
  if (from >= text.size()) return kNowhere;
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? kNowhere : static_cast<const char*>(found) - text.data();
}

Datum outside_the_string() { return Datum::error("the index is outside the string"); }

Datum character_at(const Call& call) {
  const std::string_view text = call.text(0);
  const std::size_t at = byte_offset(text, call.integer(1));
  return at == kNowhere ? outside_the_string()
                        : Datum::of_string(text.substr(at, after_character(text, at) - at));
}

Datum substring(const Call& call) {
  const std::string_view text = call.text(0);
  const std::size_t start = byte_offset(text, call.integer(1));
  const std::size_t end = call.arguments.size() > 2 ? byte_offset(text, call.integer(2)) : text.size();
  if (start == kNowhere || end == kNowhere) return outside_the_string();
  if (start > end) return Datum::error("the substring ends before it starts");
  return Datum::of_string(text.substr(start, end - start));
}

template <bool kIsLast>
Datum index_of_part(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view part = call.text(1);
  std::size_t from = kIsLast ? text.size() : 0;
  if (call.arguments.size() > 2) {
    if (part.empty()) return call[2];
    if (call.integer(2) < 0) return outside_the_string();
    from = byte_offset(text, call.integer(2));
    if (from >= text.size())
      return call.workspace.is_before(32) ? outside_the_string() : Datum::of_integer(-1);
  }
  if (text.empty() && !part.empty() && call.workspace.is_before(kIsLast ? 34 : 32))
    return outside_the_string();
  if (kIsLast && !call.workspace.spend_bytes(text.size() * (part.size() / 16)))
    return Workspace::over_budget();
  const std::size_t found = kIsLast ? text.rfind(part, from) : find_part(text, part, from);
  return found == kNowhere ? Datum::of_integer(-1) : Datum::of_size(count_characters(text.substr(0, found)));
}

template <char kFrom, char kTo>
Datum in_other_case(const Call& call) {
  std::string text(call.text(0));
  for (char& c : text) c = c >= kFrom && c < kFrom + 26 ? static_cast<char>(c - kFrom + kTo) : c;
  return call.workspace.string(text);
}

Datum trimmed(const Call& call) {
  const std::string_view text = call.text(0);
  std::size_t start = text.size();
  std::size_t end = text.size();
  for (std::size_t at = 0; at < text.size(); at = after_character(text, at)) {
    if (is_unicode_space(decode_utf8(text.substr(at)).code)) continue;
    start = std::min(start, at);
    end = after_character(text, at);
  }
  return Datum::of_string(text.substr(start, end - start));
}

Datum replaced(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view old = call.text(1);
  std::string result;
  std::size_t copied = 0;
  std::size_t from = 0;
  for (std::int64_t left = call.integer(3, -1); left != 0 && from <= text.size(); left -= left > 0 ? 1 : 0) {
    const std::size_t found = find_part(text, old, from);
    if (found == kNowhere) break;
    if (!call.workspace.spend_bytes(call[2].size() + Workspace::kBytesPerUnit))
      return Workspace::over_budget();
    result.append(text.substr(copied, found - copied)).append(call.text(2));
    copied = found + old.size();
    from = old.empty() ? after_character(text, found) : copied;
  }
  return call.workspace.string(result.append(text.substr(copied)));
}

Datum split_text(const Call& call) {
  std::string_view text = call.text(0);
  const std::string_view separator = call.text(1);
  const std::int64_t most = call.integer(2, -1);
  std::vector<Datum> pieces;
  if (most == 0 || (text.empty() && separator.empty())) return call.workspace.list(pieces);
  while (std::ssize(pieces) + 1 != most && call.workspace.spend(1)) {
    const std::size_t end = separator.empty() ? after_character(text, 0) : find_part(text, separator);
    if (end >= text.size()) break;
    pieces.push_back(Datum::of_string(text.substr(0, end)));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(Datum::of_string(text));
  return call.workspace.list(pieces);
}

Datum joined_items(const Call& call) {
  const std::string_view separator = call.arguments.size() > 1 ? call.text(1) : "";
  std::string result;
  for (std::size_t i = 0; i < call[0].size(); ++i) {
    const std::string_view item = call[0].child(i).text();
    if (!call.workspace.spend_bytes(item.size() + separator.size())) return Workspace::over_budget();
    result.append(i == 0 ? "" : separator).append(item);
  }
  return call.workspace.string(result);
}

}  // namespace

void add_string_functions(Library& library) {
  library.add("contains", "string.(string) bool", [](const Call& call) {
    return Datum::of_bool(find_part(call.text(0), call.text(1)) != kNowhere);
  });
  library.add("startsWith", "string.(string) bool",
              [](const Call& call) { return Datum::of_bool(call.text(0).starts_with(call.text(1))); });
  library.add("endsWith", "string.(string) bool",
              [](const Call& call) { return Datum::of_bool(call.text(0).ends_with(call.text(1))); });
  library.add("charAt", "string.(int) string", character_at);
  library.add_each("int int,int", "substring", "string.(#) string", substring);
  library.add_each("string string,int", "indexOf", "string.(#) int", index_of_part<false>);
  library.add_each("string string,int", "lastIndexOf", "string.(#) int", index_of_part<true>);
  library.add("lowerAscii", "string.() string", in_other_case<'A', 'a'>);
  library.add("upperAscii", "string.() string", in_other_case<'a', 'A'>);
  library.add("trim", "string.() string", trimmed);
  library.add_each("string string,int", "replace", "string.(string, #) string", replaced);
  library.add_each("string string,int", "split", "string.(#) list<string>", split_text);
  library.add("join", "list<string>.() string", joined_items);
  library.add("join", "list<string>.(string) string", joined_items);
  library.add("format", "string.(list<dyn>) string",
              [](const Call& call) { return fill_template(call.workspace, call.text(0), call[1]); });
  library.add("strings.quote", "(string) string",
              [](const Call& call) { return call.workspace.string(quoted(call.text(0))); });
}

}  // namespace kfast::cel
