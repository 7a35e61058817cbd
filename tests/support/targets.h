#pragma once

#include <fmt/core.h>

#include <deque>

#include "base/text.h"
#include "manifest/batch.h"
#include "plan/resolve.h"
#include "schema/known_kinds.h"

namespace kfast {

/// The targets of a YAML text, for as long as it lives. It knows the built-in kinds and `Widget.example.com`.
class TargetMaker {
 public:
  TargetMaker() {
    known.use_builtin(kDefaultMinor);
    known.resources.add({"example.com", "v1", "Widget", "widgets", true});
  }

  Targets operator()(std::string yaml, bool knows_hooks = false) {
    const Batch& batch = batches_.emplace_back(parse_chunk({{"in.yaml", 1, 1}, std::move(yaml)}, {}));
    Targets targets;
    for (const Target& target : resolved_
                                    .emplace_back(resolve_targets(arena_, batch.objects, known.resources,
                                                                  {"", "default"}, knows_hooks))
                                    .targets)
      targets.push_back(&target);
    return targets;
  }

  /// From words such as `Deployment/web` or `ConfigMap/settings/shop`, the last part being a namespace.
  Targets named(std::string_view words) {
    std::string yaml;
    for (const std::string_view word : split(words, ' ')) {
      const auto [kind, address] = cut(word, '/');
      yaml +=
          fmt::format("---\napiVersion: {}\nkind: {}\nmetadata: {{name: '{}', namespace: '{}'}}\n",
                      resource(kind).api_version(), kind, cut(address, '/').first, cut(address, '/').second);
    }
    return (*this)(yaml);
  }

  [[nodiscard]] const Resource& resource(std::string_view kind) const {
    return *known.resources.find_by_any_name(kind);
  }

  KnownKinds known;

 private:
  Arena arena_;
  std::deque<Batch> batches_;
  std::deque<Resolved> resolved_;
};

}  // namespace kfast
