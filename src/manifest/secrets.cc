#include "manifest/secrets.h"

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/text.h"
#include "manifest/secret_layout.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr std::size_t kTellingRun = 8;
constexpr std::size_t kLongestQuoted = 80;  // As in in_quotes.

// One that no way of quoting changes.
bool is_plain_character(char c) {
  return c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '<' && c != '>' && c != '&';
}

std::string json_escaped(std::string_view text) {
  const std::string quoted = to_json(Value::of_string(text));
  return quoted.substr(1, quoted.size() - 2);
}

template <class Belongs>
void add_runs(std::string_view text, std::size_t least_size, Belongs belongs,
              std::vector<std::string>& runs) {
  for (auto start = text.begin(); start != text.end();) {
    const auto end = std::find_if_not(start, text.end(), belongs);
    const auto size = static_cast<std::size_t>(end - start);
    if (size >= least_size && size < text.size()) runs.emplace_back(start, end);
    start = std::find_if(end, text.end(), belongs);
  }
}

// Programs that are given `scheme://user:password@host` often quote the password alone.
void add_url_password(std::string_view text, std::vector<std::string>& spellings) {
  const std::size_t scheme_end = text.find("://");
  if (scheme_end == std::string_view::npos) return;
  const std::string_view rest = text.substr(scheme_end + 3);
  const std::size_t at_sign = rest.substr(0, rest.find_first_of(" \n")).rfind('@');
  if (at_sign == std::string_view::npos) return;
  const std::string_view password = cut(rest.substr(0, at_sign), ':').second;
  if (!password.empty()) spellings.emplace_back(password);
}

void add_quotations(std::string_view text, std::vector<std::string>& spellings) {
  spellings.emplace_back(trim(text));
  add_url_password(text, spellings);
  if (!std::ranges::all_of(text, is_plain_character))
    spellings.insert(spellings.end(), {json_escaped(text), json_escaped(json_escaped(text))});
  // Our own messages leave out the middle of a long text.
  if (text.size() > kLongestQuoted) spellings.push_back(shortened(text, kLongestQuoted));
  // The server has more ways to quote and to cut text. Long plain runs look the same in all of them.
  add_runs(
      text, kTellingRun, [](char c) { return c != ' ' && is_plain_character(c); }, spellings);
}

// What a Secret holds, sorted into what may be shown and what may not.
struct SecretParts {
  std::vector<std::string> values;
  std::vector<std::string_view> hidden_keys;
  std::vector<std::string_view> harmless_keys;

  void add(Value value, SecretPlace place) {
    for (const Member& member : value.members()) {
      (place.shows_key(member.name()) ? harmless_keys : hidden_keys).push_back(member.name());
      add(member.value, place.under(member.name()));
    }
    for (const Value item : value.items()) add(item, place.item());
    if (place.shows(value)) return;
    if (value.is_number()) values.push_back(to_json(value));
    if (!value.is_string()) return;
    add_quotations(value.text(), values);
    values.push_back(encode_base64(value.text()));
    if (const auto decoded = decode_base64(value.text())) add_quotations(*decoded, values);
  }
};

// Masks one side of a diff.
struct DiffSide {
  Arena& arena;
  const SecretMask& own;
  const SecretMask& opposite;
  std::string_view if_changed;

  [[nodiscard]] Value masked(Value value, Value other, SecretPlace place) const {
    if (!value.exists()) return value;
    if (!place.shows(value) ||
        (place.is_annotation() && (own.is_quoted_in(value.text()) || opposite.is_quoted_in(value.text()))))
      return Value::of_string(other.exists() && other != value ? if_changed : kMask);
    if (value.is_list()) {
      std::vector<Value> items;
      for (const Value item : value.items()) items.push_back(masked(item, {}, place.item()));
      return Value::of_list(arena, items);
    }
    if (!value.is_map()) return value;
    MapBuilder shown;
    int hidden_keys = 0;
    for (const Member& member : value.members()) {
      const std::string_view key = member.name();
      shown.add(place.shows_key(key) ? key : arena.copy(fmt::format("{} (key {})", kMask, ++hidden_keys)),
                masked(member.value, other[key], place.under(key)));
    }
    return shown.build(arena);
  }
};

}  // namespace

bool is_secret(Value object) { return object["kind"].text() == "Secret"; }

bool resembles_secret(Value object, std::string_view api_version, std::string_view kind) {
  constexpr std::string_view kSecret = "secret";
  const bool starts_so = kind.size() >= kSecret.size() && (kind[2] == 'c' || kind[2] == 'C') &&
                         to_lower(kind.substr(0, kSecret.size())) == kSecret;
  if (starts_so && (kind.size() == kSecret.size() || !contains(api_version, "."))) return true;
  return api_version == "v1" &&
         (object["stringData"].exists() || (kind != "ConfigMap" && object["data"].exists()));
}

const SecretMask::Index& SecretMask::index() const {
  std::call_once(indexed_, [this] {
    SecretParts parts;
    parts.add(secret_, SecretPlace(secret_));
    std::ranges::sort(parts.harmless_keys);
    std::vector<std::string> keys;
    for (const std::string_view key : parts.hidden_keys) {
      if (std::ranges::binary_search(parts.harmless_keys, key)) continue;
      add_quotations(key, keys);
      // Messages do quote keys, so here even a short run counts.
      add_runs(key, 2, is_plain_character, keys);
    }
    parts.values.insert(parts.values.end(), keys.begin(), keys.end());
    index_ = {Spellings(std::move(parts.values)), Spellings(std::move(keys)), std::move(parts.harmless_keys)};
  });
  return index_;
}

std::string SecretMask::text(std::string_view text) const { return index().all.masked(text); }

std::string SecretMask::message(std::string_view text) const {
  // What follows this is the server's dump of a value that has the wrong type.
  return index().all.masked(text.substr(0, text.find(", got &")));
}

std::string SecretMask::path(std::string_view text) const { return index().keys.masked(text); }

std::string_view SecretMask::key(std::string_view name) const {
  return std::ranges::binary_search(index().harmless_keys, name) ? name : kMask;
}

bool SecretMask::is_quoted_in(std::string_view text) const {
  return text.size() >= kTellingRun && index().all.occur_in(text, kTellingRun);
}

std::string_view secret_name_or_mask(std::string_view name) {
  return SecretPlace().under("kind").shows(Value::of_string(name)) ? name : kMask;
}

std::pair<Value, Value> masked_secrets(Arena& arena, Value before, Value after, Value manifest) {
  const SecretPlace whole(manifest);
  // Not the annotations themselves: the last-applied one quotes all the others.
  const SecretMask old_values(with(arena, before, "metadata", {}));
  const SecretMask new_values(with(arena, after, "metadata", {}));
  return {DiffSide{arena, old_values, new_values, "*** (before)"}.masked(before, after, whole),
          DiffSide{arena, new_values, old_values, "*** (after)"}.masked(after, before, whole)};
}

}  // namespace kfast
