#pragma once

#include <map>
#include <memory>
#include <string>

#include "manifest/object.h"
#include "ready/rule.h"

// Where users state their rules. Every error starts with `file:line:column: `.
namespace kfast::ready {

/// The rules of `--ready-rules` files.
class RuleSet {
 public:
  /// Each YAML document is a list in the shape of Flux's `healthCheckExprs`, a map with that key, or a
  /// Flux Kustomization. Nothing refers to `bytes` afterwards.
  Result<> add_file(std::string file, std::string bytes);

  /// The rule for the kind, else that for its whole group, else null. As in Flux, versions do not count.
  [[nodiscard]] std::shared_ptr<const Rule> find(std::string_view group, std::string_view kind) const;

 private:
  Result<> add_document(const Source& source, Value document);
  Result<> add_entry(const Source& source, Value entry);

  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Rule>> by_group_and_kind_;
};

/// What the user asks for one object.
struct WaitPolicy {
  bool waits = true;                 ///< False for `kfast/wait: "false"`.
  std::shared_ptr<const Rule> rule;  ///< That of `kfast/ready-when`, else that of its kind, else null.
};

Result<WaitPolicy> wait_policy_of(const Object& manifest, const RuleSet& rules);

}  // namespace kfast::ready
