#include "deploy/set_removal.h"

#include "base/text.h"

namespace kfast {
namespace {

// No flag lets what is marked to keep go, so the set need not remember it.
bool keeps_set_alive(const PruneCandidate& member) {
  using enum Ruling::Objection;
  const Ruling::Objection objection = member.ruling.objection;
  return objection != none && objection != marked_to_keep && objection != not_applied;
}

}  // namespace

Task<> SetRemoval::rule_on(std::vector<PruneCandidate> members, bool may_delete_parent,
                           const Targets& needed) {
  const Target& parent = parent_.set().parent();
  const std::size_t count = members.size();
  // A custom resource was the user's to create.
  may_delete_parent = may_delete_parent && !parent.is_custom();
  if (may_delete_parent) {
    members.push_back(PruneCandidate::of(*parent.resource, parent_.live()));
    // The lock's renewals change it.
    members.back().resource_version.clear();
    members.back().is_optional = is_parent_optional;
  }
  co_await context_.surveyor.rule_on_candidates(members,
                                                context_.guard_rules(GuardRules::Purpose::delete_set));
  if (may_delete_parent && std::ranges::any_of(members, keeps_set_alive)) members.resize(count);
  const bool parent_goes = members.size() > count && members.back().ruling.allows();

  std::set<std::string_view> last = {parent.namespace_name};
  for (const Target* target : needed) last.insert(target->namespace_name);
  for (std::size_t i = 0; i < members.size(); ++i) {
    PruneCandidate& one = members[i];
    const bool is_namespace = one.object.resource->is("", "Namespace");
    if (is_namespace && one.object.name == parent.namespace_name && !parent_goes && one.ruling.allows())
      one.ruling = {Ruling::Objection::needed, "it holds the ApplySet's parent, which stays"};
    if (one.ruling.objection == Ruling::Objection::not_applied) continue;
    if (!one.ruling.allows()) {
      has_spared_ = true;
      context_.session.outcomes.report(one.spared("deleted"));
    } else {
      (i == count                                       ? own_parent_
       : is_namespace && last.contains(one.object.name) ? last_namespaces_
                                                        : most_)
          .push_back(std::move(one));
    }
  }
  if (may_delete_parent && members.size() == count) {
    context_.session.outcomes.report(parent.finding(Severity::note, Rule::delete_guard,
                                                    "not deleted, since it records the members that stay"));
  }
}

std::vector<std::string> SetRemoval::names() const {
  std::vector<std::string> names;
  for (const auto* list : {&most_, &last_namespaces_, &own_parent_}) {
    for (const PruneCandidate& one : *list)
      names.push_back(fmt::format("{}/{}", to_lower(one.object.resource->group_kind()), one.object.name));
  }
  return names;
}

Task<bool> SetRemoval::remove(std::vector<PruneCandidate> candidates, bool waits) {
  Session& session = context_.session;
  const std::size_t errors = session.outcomes.error_count();
  const Result<> removed = co_await remover_.remove(std::move(candidates));
  if (!removed) {
    session.outcomes.give_up_queued();
    session.outcomes.report({.message = removed.error().message, .rule = id_of(Rule::unfinished)});
  } else if (waits) {
    co_await remover_.wait_until_gone();
  }
  co_return session.outcomes.error_count() == errors && !session.is_over();
}

Task<bool> SetRemoval::remove_most(bool waits) { return remove(std::move(most_), waits); }

// The parent is last, so that a run that dies can be finished by another. Its Namespace may take it along.
Task<bool> SetRemoval::remove_rest(bool waits) {
  if (!own_parent_.empty()) co_await lock_.stop_renewing();
  const bool are_deleted = co_await remove(std::move(last_namespaces_), false);
  if (!are_deleted) co_return false;
  co_return co_await remove(std::move(own_parent_), waits);
}

}  // namespace kfast
