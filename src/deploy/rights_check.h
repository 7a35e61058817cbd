#pragma once

#include <map>

#include "plan/rbac.h"
#include "run/session.h"

namespace kfast {

/// Finds out which of the rights that a run needs the user lacks. One rules review for the whole cluster, and
/// then one for each namespace, answer most of it; only what they deny is asked about singly.
class RightsCheck {
 public:
  explicit RightsCheck(Session& session) : session_(session) {}

  /// Asks who the user is, and what they may do everywhere. It can run beside other reads.
  Task<> begin();
  /// Empty if the server does not tell.
  [[nodiscard]] std::string_view user_name() const { return user_["status"]["userInfo"]["username"].text(); }

  /// `name` is empty for a list or a create. `target` gives the finding its place, and may be null.
  void need(std::string_view verb, const Collection& collection, std::string_view name, const Target* target);

  /// The run updates the target. If that is a role, the user may be bound to it already.
  void note_update(const Target& target) {
    if (target.resource->group == kRbacGroup && target.manifest["rules"].is_list())
      changed_roles_.push_back(&target);
  }

  /// An error for each resource and namespace. It leaves out what cannot be determined, and what the open
  /// targets may grant.
  Task<std::vector<Finding>> find_missing();
  /// Afterwards: whether the user has this right only once the input is applied.
  [[nodiscard]] bool is_granted_by_input(const Collection& collection) const {
    return granted_by_input_.contains(collection);
  }
  /// Whether the user may grant any right anywhere, or the open targets bind them to a role.
  [[nodiscard]] bool may_escalate_or_gain_rights() const;

 private:
  struct Need {
    Collection collection;
    std::string_view verb;
    std::string_view name;
    const Target* target = nullptr;

    [[nodiscard]] Right right() const {
      return {verb, collection.resource->group, collection.resource->plural, name};
    }
    /// A Namespace counts as being inside itself.
    [[nodiscard]] std::string_view place() const {
      return collection.resource->is("", "Namespace") ? name : collection.namespace_name;
    }
  };

  Task<JsonDocument> review(std::string_view api, std::string_view kind, Value spec);
  Task<> review_rules(std::string_view namespace_name);
  void drop_what_rules_allow(bool is_for_all_namespaces);
  Task<> drop_what_is_not_denied();
  Task<> drop_what_input_grants();
  Task<JsonDocument> read_role(const Target& binding);

  Session& session_;
  JsonDocument user_;
  std::map<std::string_view, JsonDocument> rules_;  // By namespace.
  std::vector<Need> needs_;
  Targets changed_roles_;
  std::set<Collection> granted_by_input_;
};

}  // namespace kfast
