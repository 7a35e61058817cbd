#include "schema/release.h"

#include "base/text.h"

namespace kfast {

Result<int> parse_minor_version(std::string_view version) {
  const auto [major, rest] = cut(version.substr(version.starts_with('v') ? 1 : 0), '.');
  const auto minor = parse_integer(rest.substr(0, rest.find_first_of(".+-")));
  if (major != "1" || !minor || *minor > 1000) {
    return fail("\"{}\" is not a Kubernetes version such as 1.{}", version, kDefaultMinor);
  }
  return static_cast<int>(*minor);
}

}  // namespace kfast
