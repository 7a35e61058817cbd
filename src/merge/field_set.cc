#include "merge/field_set.h"

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// `left_out` has a bit for each of the first keys.
std::string key_text(Value item, const std::vector<std::string>& keys, unsigned left_out) {
  if (keys.empty()) return to_json(item);
  std::string text;
  for (const std::string& key : keys) {
    if (item[key].exists() && (left_out & 1U) == 0) text += to_json(item[key]);
    text += '\n';
    left_out >>= 1U;
  }
  return text;
}

}  // namespace

Value united_fields(Arena& arena, Value a, Value b) {
  if (!a.exists() || !b.exists() || a == b) return a.exists() ? a : b;
  if (a.size() == 0 || b.size() == 0) return with(arena, a.size() == 0 ? b : a, ".", Value::empty_map());
  MapBuilder both;
  for (const auto& [key, fields] : a.members()) both.add(key, united_fields(arena, fields, b[key.text()]));
  for (const auto& [key, fields] : b.members()) {
    if (!a[key.text()].exists()) both.add(key, fields);
  }
  return both.build(arena);
}

Value NamedParts::find(std::string_view member) {
  if (member == ".") return whole_;
  if (take_prefix(member, "f:")) return whole_[member];
  const std::optional<std::size_t> place = place_of(member);
  return place ? whole_.items()[*place] : Value();
}

std::optional<std::size_t> NamedParts::place_of(std::string_view member, bool allows_defaults) {
  // Real keys have one or two parts.
  constexpr std::size_t kMostDefaulted = 6;
  const Result<JsonDocument> parsed = JsonDocument::parse(fmt::format("[{}]", cut(member, ':').second));
  if (!parsed || parsed->root().size() != 1) return std::nullopt;
  const Value name = parsed->root().items()[0];
  std::vector<std::string> keys;
  for (const Member& key : name.members()) keys.emplace_back(key.name());
  const Places& places = places_by(keys);
  std::optional<std::size_t> first;
  const unsigned subsets = allows_defaults ? 1U << std::min(keys.size(), kMostDefaulted) : 1;
  for (unsigned left_out = 0; left_out < subsets; ++left_out) {
    const auto found = places.find(key_text(name, keys, left_out));
    if (found != places.end()) first = std::min(found->second, first.value_or(found->second));
  }
  return first;
}

const NamedParts::Places& NamedParts::places_by(const std::vector<std::string>& keys) {
  const auto [entry, is_new] = places_.try_emplace(keys);
  for (std::size_t place = 0; is_new && place < whole_.items().size(); ++place)
    entry->second.try_emplace(key_text(whole_.items()[place], keys, 0), place);
  return entry->second;
}

}  // namespace kfast
