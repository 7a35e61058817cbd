#pragma once

#include <fmt/core.h>

#include "base/text.h"
#include "ready/judge.h"
#include "support/trees.h"

namespace kfast::ready {

/// A subject of a kind such as `Deployment.apps`, and objects to show to the judge.
struct Scene {
  explicit Scene(std::string_view kind)
      : resource{std::string(cut(kind, '.').second), "v1", std::string(cut(kind, '.').first)} {}

  Value object(std::string_view spec, std::string_view status,
               std::string_view metadata = "uid: a, generation: 2") {
    return yaml(fmt::format("{{apiVersion: {}, kind: {}, metadata: {{{}}}, spec: {{{}}}, status: {{{}}}}}",
                            resource.api_version(), resource.kind, metadata, spec, status));
  }
  Verdict verdict(std::string_view spec, std::string_view status,
                  std::string_view metadata = "uid: a, generation: 2") {
    return judge(subject, object(spec, status, metadata));
  }

  Trees yaml;
  Resource resource;
  Subject subject{.resource = &resource};
};

}  // namespace kfast::ready
