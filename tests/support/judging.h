#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "schema/known_kinds.h"
#include "support/trees.h"
#include "validate/judge.h"

namespace kfast {

/// That of the real server, against which the cases were checked.
constexpr int kServerMinor = 34;

/// The findings for an object of a kind in `known`. With `live` it is the patched copy of that object.
inline std::vector<Finding> judge_yaml(KnownKinds& known, std::string_view yaml, std::string_view live = {},
                                       const StatedGates& gates = {}) {
  Trees trees;
  const Source source({"test.yaml", 1, 1}, std::string(yaml));
  const Value root = trees(yaml);
  const Object object{&source, root, root["apiVersion"].text(), root["kind"].text()};
  const Resource* resource = known.resources.find(object.api_version, object.kind);
  if (resource == nullptr) {
    ADD_FAILURE() << "not a known kind: " << yaml;
    return {};
  }
  const Judge judge(*resource, *known.schemas.find(object.api_version, object.kind),
                    Release(known.minor, gates));
  return judge.check(object, root, live.empty() ? Value() : trees(live));
}

/// The same for a built-in kind.
inline std::vector<Finding> judge_yaml(std::string_view yaml, std::string_view live = {},
                                       int minor = kServerMinor, const std::vector<std::string>& gates = {}) {
  static std::map<int, KnownKinds> releases;
  const auto [release, is_new] = releases.try_emplace(minor);
  KnownKinds& known = release->second;
  if (is_new) known.use_builtin(minor);
  known.minor = minor;
  return judge_yaml(known, yaml, live, StatedGates::parse(gates).value());
}

/// The paths of the fields with errors, with a space between them.
inline std::string refused_fields(const std::vector<Finding>& findings) {
  std::string fields;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error) fields += (fields.empty() ? "" : " ") + finding.field;
  }
  return fields;
}

inline std::string refused_fields(std::string_view yaml, std::string_view live = {}, int minor = kServerMinor,
                                  const std::vector<std::string>& gates = {}) {
  return refused_fields(judge_yaml(yaml, live, minor, gates));
}

}  // namespace kfast
