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

JsonDocument builtin_bundle(int minor) {
  constexpr std::array<const char*, kNewestMinor - kOldestMinor + 1> kBundles = {
      kfast_bundle_30, kfast_bundle_31, kfast_bundle_32, kfast_bundle_33, kfast_bundle_34};
  return std::move(
      *JsonDocument::parse(kBundles[std::clamp(minor, kOldestMinor, kNewestMinor) - kOldestMinor]));
}

Result<int> parse_minor_version(std::string_view version) {
  const auto [major, rest] = cut(version.substr(version.starts_with('v') ? 1 : 0), '.');
  const auto minor = parse_integer(rest.substr(0, rest.find_first_of(".+-")));
  if (major != "1" || !minor || *minor > 1000) {
    return fail("\"{}\" is not a Kubernetes version such as 1.{}", version, kNewestMinor);
  }
  return static_cast<int>(*minor);
}

}  // namespace kfast
