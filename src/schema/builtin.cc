#include "schema/builtin.h"

#include <array>

#include "base/text.h"
#include "value/edit.h"

// The assembler puts each file into read-only data, where it costs nothing until it is read.
#define KFAST_EMBED_BUNDLE(minor)                                                            \
  asm(".pushsection .rodata\nkfast_bundle_" #minor ": .incbin \"" KFAST_BUNDLES "/1." #minor \
      ".json\"\n.byte 0\n.popsection");                                                      \
  extern "C" [[gnu::visibility("hidden")]] const char kfast_bundle_##minor[]

KFAST_EMBED_BUNDLE(30);
KFAST_EMBED_BUNDLE(31);
KFAST_EMBED_BUNDLE(32);
KFAST_EMBED_BUNDLE(33);
KFAST_EMBED_BUNDLE(34);
KFAST_EMBED_BUNDLE(35);
KFAST_EMBED_BUNDLE(36);
KFAST_EMBED_BUNDLE(37);

namespace kfast {

std::string_view builtin_text(int minor) {
  constexpr std::array<const char*, kNewestMinor - kOldestMinor + 1> kBundles = {
      kfast_bundle_30, kfast_bundle_31, kfast_bundle_32, kfast_bundle_33,
      kfast_bundle_34, kfast_bundle_35, kfast_bundle_36, kfast_bundle_37};
  return kBundles[std::clamp(minor, kOldestMinor, kNewestMinor) - kOldestMinor];
}

// write_bundle puts each definition on a line of its own, as `"name":{...},`, in sorted order.
BuiltinBundle::BuiltinBundle(int minor) {
  const std::string_view text = builtin_text(minor);
  const std::string_view head = text.substr(0, text.find(R"(,"components":)"));
  for (const std::string_view line : split(text.substr(head.size()), '\n')) {
    if (!line.starts_with('"')) continue;
    const auto [name, rest] = cut(line.substr(1), '"');
    lines_.push_back({name, rest.substr(1, rest.rfind('}'))});
  }
  head_ = parse(arena_.copy(fmt::format("{}}}", head)));
  const Value base = head_["extends"];
  if (!base.exists()) return;
  base_ = std::make_unique<BuiltinBundle>(parse_minor_version(base.text()).value());
  std::vector<Value> resources;
  for (const Value bundle : {base_->head(), head_})
    std::ranges::copy(bundle["resources"].items(), std::back_inserter(resources));
  head_ = with(arena_, head_, "resources", Value::of_list(arena_, resources));
}

Value BuiltinBundle::definition(std::string_view name) {
  Value older = base_ ? base_->definition(name) : Value();
  const auto line = std::ranges::lower_bound(lines_, name, {}, &Line::name);
  if (line == lines_.end() || line->name != name) return older;
  const Value own = parse(line->json);
  if (!older.exists()) return own;
  for (const auto& [key, property] : own["properties"].members())
    older = with(arena_, older, {"properties", key.text()}, property.is_null() ? Value() : property);
  return older;
}

std::vector<std::string_view> BuiltinBundle::names_for(std::string_view kind) const {
  const std::string suffix = fmt::format(".{}", kind);
  std::vector<std::string_view> names = base_ ? base_->names_for(kind) : std::vector<std::string_view>();
  for (const Line& line : lines_) {
    if (line.name.ends_with(suffix)) names.push_back(line.name);
  }
  return names;
}

Value BuiltinBundle::parse(std::string_view json) {
  return reader_.read(json, kNoOffset, builder_).value_or(Value());
}

}  // namespace kfast
