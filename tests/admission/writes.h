#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "admission/request.h"
#include "support/trees.h"
#include "validate/field.h"

namespace kfast::admission {

/// Settings, and writes to the namespace `shop`, for the tests of one step.
class Writes : public testing::Test {
 protected:
  static inline const Resource kPod{"", "v1", "Pod", "pods", true};
  static inline const Resource kClaim{"", "v1", "PersistentVolumeClaim", "persistentvolumeclaims", true};
  static inline const Resource kService{"", "v1", "Service", "services", true};
  static inline const Resource kDeployment{"apps", "v1", "Deployment", "deployments", true};

  /// `fields` are those beside `metadata`.
  void given(GroupKind kind, std::string_view name, std::string_view fields, Stage stage = 0) {
    settings_.add(kind, kind.group.empty() ? "shop" : "",
                  trees_(fmt::format("{{metadata: {{name: {}}}, {}}}", name, fields)), stage);
  }

  Request write(const Resource& resource, std::string_view old = {}) {
    return {resource, schema_, release_, "shop", stage_, old.empty() ? Value() : trees_(old)};
  }

  Value with_spec(std::string_view fields) { return trees_(fmt::format("{{spec: {{{}}}}}", fields)); }

  /// The fields of what `check` reports, with a `?` before what is no error. The rest is left in `problems_`.
  template <class Check>
  std::string reported(Value object, const Check& check) {
    Problems problems(object);
    check(problems.root());
    problems_ = problems.all();
    std::string fields;
    for (const Problem& problem : problems_) {
      fields += fmt::format("{}{}{}", fields.empty() ? "" : " ",
                            problem.severity == Severity::error ? "" : "?", problem.field);
    }
    return fields;
  }

  template <class Step>
  std::string reported_by(const Request& request, Value object) {
    return reported(object, [&](const Field& root) { Step(settings_).check(request, root); });
  }

  Trees trees_;
  Settings settings_;
  KindSchema schema_;
  Release release_{34};
  Stage stage_ = kAfterTheRun;
  std::vector<Problem> problems_;
};

}  // namespace kfast::admission
