#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "manifest/object.h"

namespace kfast {

constexpr std::string_view kIgnoreRulesAnnotation = "kfast/ignore-rules";

/// The rules whose findings the user does not want: for a whole run, and by annotation for one object.
class IgnoredRules {
 public:
  /// From `--ignore-rule`. Fails for an id that no rule has.
  static Result<IgnoredRules> parse(std::span<const std::string> ids);

  /// `object` is the one that the finding is about, if any.
  [[nodiscard]] bool covers(const Finding& finding, const Object* object = nullptr) const;
  void drop_from(std::vector<Finding>& findings, const Object* object = nullptr) const;

 private:
  std::vector<std::string> ids_;
};

/// Adds a note if a word in the annotation is no rule's id.
void check_ignore_annotation(const Object& object, std::vector<Finding>& findings);

}  // namespace kfast
