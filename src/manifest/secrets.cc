#include "manifest/secrets.h"

#include <vector>

#include "base/encoding.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr std::string_view kMask = "***";

std::string json_escaped(std::string_view text) {
  const std::string quoted = to_json(Value::of_string(text));
  return quoted.substr(1, quoted.size() - 2);
}

void collect_spellings(Value value, std::vector<std::string>& spellings) {
  for (const Member& member : value.members()) collect_spellings(member.value, spellings);
  for (const Value item : value.items()) collect_spellings(item, spellings);
  if (value.is_number()) spellings.push_back(to_json(value));
  if (!value.is_string()) return;
  const std::string text(value.text());
  spellings.push_back(encode_base64(text));
  for (const std::string& plain : {text, decode_base64(text).value_or("")}) {
    spellings.insert(spellings.end(),
                     {std::string(trim(plain)), json_escaped(plain), json_escaped(json_escaped(plain))});
    // The server has more ways to quote and to cut text. Long plain runs look the same in all of them.
    constexpr std::size_t kTellingRun = 8;
    const auto is_plain = [](char c) { return c > ' ' && c < 0x7f && !contains("\"\\<>&", {&c, 1}); };
    for (auto start = plain.begin(); start != plain.end();) {
      const auto end = std::find_if_not(start, plain.end(), is_plain);
      if (static_cast<std::size_t>(end - start) >= kTellingRun) spellings.emplace_back(start, end);
      start = std::find_if(end, plain.end(), is_plain);
    }
  }
}

// A short value is masked only where it stands alone, or "a" would take the letter out of every word.
void mask_spelling(std::string& message, std::string_view spelling) {
  constexpr std::size_t kShort = 6;
  if (spelling.size() >= kShort) return replace_all(message, spelling, kMask);
  for (std::size_t at = 0; !spelling.empty() && (at = message.find(spelling, at)) != std::string::npos;
       ++at) {
    const std::size_t end = at + spelling.size();
    if ((at > 0 && is_alphanumeric(message[at - 1])) || is_alphanumeric(message[end])) continue;
    message.replace(at, spelling.size(), kMask);
    at += kMask.size() - 1;
  }
}

Value masked(Value value, Value other, std::string_view if_changed) {
  if (!value.exists()) return value;
  return Value::of_string(other.exists() && !(other == value) ? if_changed : kMask);
}

// Other tools, too, keep a copy of the manifest in an annotation.
bool may_copy_a_secret(std::string_view annotation) {
  for (std::size_t at = 0; (at = annotation.find("data", at)) != std::string_view::npos; ++at) {
    const bool is_key = is_one_of(annotation.substr(at + 4, 1), {":", "\"", "'", "\\"});
    if (is_key && (at == 0 || !is_alphanumeric(annotation[at - 1]))) return true;
  }
  return contains(annotation, "stringData");
}

Value masked_secret(Arena& arena, Value secret, Value other, std::string_view if_changed) {
  for (const std::string_view field : {"data", "stringData"}) {
    if (!secret[field].is_set()) continue;
    MapBuilder values;
    for (const Member& member : secret[field].members()) {
      values.add(member.key, masked(member.value, other[field][member.name()], if_changed));
    }
    secret = with(arena, secret, field, values.build(arena));
  }
  for (const auto& [key, text] : secret["metadata"]["annotations"].members()) {
    if (key.text() == kLastApplied || may_copy_a_secret(text.text()))
      secret =
          with_annotation(arena, secret, key.text(), masked(text, annotation(other, key.text()), if_changed));
  }
  return secret;
}

}  // namespace

bool is_secret(Value object) { return object["kind"].text() == "Secret"; }

std::string without_secret_values(std::string_view message, Value secret) {
  std::vector<std::string> spellings;
  // Values may stand under a misspelt key too.
  for (const Member& member : secret.members()) {
    if (!is_one_of(member.name(), {"apiVersion", "kind", "metadata", "type", "immutable"})) {
      collect_spellings(member.value, spellings);
    }
  }
  collect_spellings(annotation(secret, kLastApplied), spellings);
  std::ranges::sort(spellings, std::greater(), &std::string::size);
  // What follows this is the server's dump of a value that has the wrong type.
  std::string safe(message.substr(0, message.find(", got &")));
  for (const std::string& spelling : spellings) mask_spelling(safe, spelling);
  return safe;
}

std::pair<Value, Value> masked_secrets(Arena& arena, Value before, Value after) {
  return {masked_secret(arena, before, after, "*** (before)"),
          masked_secret(arena, after, before, "*** (after)")};
}

}  // namespace kfast
