#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/object.h"

namespace kfast::node {

/// What a finding blames: a field of an object, or else a line of one of the host's files.
struct Place {
  const Object* object = nullptr;
  std::string field;
  Location on_host;

  static Place in_file(std::string file, std::int64_t line = 0) {
    return {.on_host = {std::move(file), line, line == 0 ? 0 : 1}};
  }
  /// `file:line`, for a message about another place.
  [[nodiscard]] std::string where() const;
};

/// Collects findings. A line that several kops groups inherit is reported once, with their names.
class Findings {
 public:
  void add(Severity severity, const Place& place, std::string_view message, std::string_view hint = {});
  /// `what` completes "not checked: ".
  void not_checked(const Place& place, std::string_view what, std::string_view hint = {});

  /// The rule of the next findings.
  void set_rule(Rule rule) { rule_ = rule; }
  /// The InstanceGroup that the next findings are about, or null.
  void set_group(const Object* group) { group_ = group; }

  /// Those that blame `object`, or the host if it is null, in the order of their lines.
  [[nodiscard]] std::vector<Finding> about(const Object* object) const;

 private:
  struct Entry {
    Finding finding;
    std::vector<std::string_view> groups;
  };

  void add(Severity severity, Rule rule, const Place& place, std::string_view message, std::string_view hint);

  Rule rule_ = Rule::kubelet_config;
  const Object* group_ = nullptr;
  // For each object, by the place and text of the finding.
  std::map<const Object*, std::map<std::string, Entry>> entries_;
};

}  // namespace kfast::node
