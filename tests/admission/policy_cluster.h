#pragma once

#include <fmt/core.h>

#include <string>

#include "admission/request.h"
#include "base/text.h"
#include "schema/known_kinds.h"
#include "support/trees.h"
#include "validate/field.h"

namespace kfast::admission {

/// Settings and requests from YAML, for the tests of policies.
class PolicyCluster : public testing::Test {
 protected:
  static constexpr std::string_view kEverything =
      "{resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}]}";

  void add(std::string_view yaml, Stage stage = 0) {
    const Value object = trees(yaml);
    const std::string_view api_version = object["apiVersion"].text();
    settings.add({contains(api_version, "/") ? cut(api_version, '/').first : "", object["kind"].text()},
                 object["metadata"]["namespace"].text(), object, stage);
  }

  /// `spec` lacks its braces.
  void add_setting(std::string_view kind, std::string_view name, std::string_view spec, Stage stage = 0) {
    add(fmt::format(
            "{{apiVersion: admissionregistration.k8s.io/v1, kind: {}, metadata: {{name: {}}}, spec: {{{}}}}}",
            kind, name, spec),
        stage);
  }

  Request request_for(Value object, std::string_view old = {}, Stage stage = kAfterTheRun) {
    static KnownKinds known;
    if (known.resources.all().empty()) known.use_builtin(release.minor);
    const std::string_view api_version = object["apiVersion"].text();
    const std::string_view kind = object["kind"].text();
    return {*known.resources.find(api_version, kind),
            *known.schemas.find(api_version, kind),
            release,
            object["metadata"]["namespace"].text(),
            stage,
            old.empty() ? Value() : trees(old)};
  }

  /// A line for each: the severity, the field and the message.
  static std::string printed(const std::vector<Problem>& problems) {
    std::vector<std::string> lines;
    for (const Problem& problem : problems) {
      const std::string_view severity = problem.severity == Severity::error     ? "error"
                                        : problem.severity == Severity::warning ? "warning"
                                                                                : "note";
      lines.push_back(fmt::format("{} [{}] {}", severity, problem.field, problem.message));
    }
    return join(lines, "\n");
  }

  Trees trees;
  Settings settings;
  Release release{34};
};

}  // namespace kfast::admission
