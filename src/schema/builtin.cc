#include "schema/builtin.h"

#include <array>

#include "base/text.h"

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

namespace kfast {

std::string_view builtin_text(int minor) {
  constexpr std::array<const char*, kNewestMinor - kOldestMinor + 1> kBundles = {
      kfast_bundle_30, kfast_bundle_31, kfast_bundle_32, kfast_bundle_33, kfast_bundle_34};
  return kBundles[std::clamp(minor, kOldestMinor, kNewestMinor) - kOldestMinor];
}

// write_bundle puts each definition on a line of its own, as `"name":{...},`, in sorted order.
BuiltinBundle::BuiltinBundle(int minor) {
  const std::string_view text = builtin_text(minor);
  head_ = text.substr(0, text.find(R"(,"components":)"));
  for (const std::string_view line : split(text.substr(head_.size()), '\n')) {
    if (!line.starts_with('"')) continue;
    const auto [name, rest] = cut(line.substr(1), '"');
    lines_.push_back({name, rest.substr(1, rest.rfind('}'))});
  }
}

Value BuiltinBundle::head() { return parse(arena_.copy(fmt::format("{}}}", head_))); }

Value BuiltinBundle::definition(std::string_view name) {
  const auto line = std::ranges::lower_bound(lines_, name, {}, &Line::name);
  return line != lines_.end() && line->name == name ? parse(line->json) : Value();
}

std::vector<std::string_view> BuiltinBundle::names_for(std::string_view kind) const {
  const std::string suffix = fmt::format(".{}", kind);
  std::vector<std::string_view> names;
  for (const Line& line : lines_) {
    if (line.name.ends_with(suffix)) names.push_back(line.name);
  }
  return names;
}

Value BuiltinBundle::parse(std::string_view json) {
  return reader_.read(json, kNoOffset, builder_).value_or(Value());
}

}  // namespace kfast
