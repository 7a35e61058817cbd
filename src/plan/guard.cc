#include "plan/guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace kfast {
namespace {

using Objection = Ruling::Objection;
using Summaries = std::vector<const ObjectSummary*>;

// Every Namespace gets these.
bool is_automatic(const ObjectSummary& object) {
  return (object.resource->is("", "ServiceAccount") && object.name == "default") ||
         (object.resource->is("", "ConfigMap") && object.name == "kube-root-ca.crt");
}

bool is_container(const ObjectSummary& object) {
  return object.resource->is("", "Namespace") || object.resource->is_crd();
}

// Finds what the server and its garbage collector delete with an object.
class Dependents {
 public:
  Dependents(std::span<const ObjectSummary> deleted, const Inventory& inventory, bool orphans) {
    for (const ObjectSummary& object : inventory.objects) {
      if (object.resource->is_namespaced) by_namespace_[object.namespace_name].push_back(&object);
      if (!is_builtin_group(object.resource->group)) by_crd_[object.resource->crd_name()].push_back(&object);
      if (object.resource->is("", "Endpoints"))
        endpoints_[{object.namespace_name, object.name}].push_back(&object);
      for (const std::string& owner : object.owners) by_owner_[owner].push_back(&object);
      if (!object.tied_to.empty()) by_tie_[object.tied_to].push_back(&object);
    }
    if (orphans) {
      for (const ObjectSummary& object : deleted) by_owner_.erase(object.uid);
    }
    // An object stays if one of its owners does. So first find all that could go, with no owner staying.
    Summaries roots;
    for (const ObjectSummary& object : deleted) roots.push_back(&object);
    for (const ObjectSummary& object : inventory.objects) {
      if (object.is_going) roots.push_back(&object);
    }
    const Summaries at_risk = closure(roots);
    for (const ObjectSummary& object : inventory.objects) staying_.insert(object.uid);
    for (const ObjectSummary* object : at_risk) staying_.erase(object->uid);
  }

  /// What the server itself deletes with it, before it is gone.
  [[nodiscard]] const Summaries& contents_of(const ObjectSummary& object) const {
    if (object.resource->is("", "Namespace")) return found_in(by_namespace_, std::string_view(object.name));
    if (object.resource->is_crd()) return found_in(by_crd_, object.name);
    if (object.resource->is("", "Service"))
      return found_in(endpoints_, Address(object.namespace_name, object.name));
    return none_;
  }

  /// The roots, and then all that goes with them.
  [[nodiscard]] Summaries closure(Summaries going) const {
    std::set<const ObjectSummary*> seen(going.begin(), going.end());
    const auto add = [&](const ObjectSummary* object) {
      if (seen.insert(object).second) going.push_back(object);
    };
    const auto stays = [&](const std::string& uid) { return staying_.contains(uid); };
    for (std::size_t next = 0; next < going.size();) {
      const ObjectSummary& object = *going[next++];
      std::ranges::for_each(contents_of(object), add);
      if (!by_tie_.empty()) std::ranges::for_each(found_in(by_tie_, object.address()), add);
      for (const ObjectSummary* owned : found_in(by_owner_, std::string_view(object.uid))) {
        if (std::ranges::none_of(owned->owners, stays)) add(owned);
      }
    }
    return going;
  }

 private:
  using Address = std::pair<std::string_view, std::string_view>;

  template <class Key>
  [[nodiscard]] const Summaries& found_in(const std::map<Key, Summaries>& index, const Key& key) const {
    const auto found = index.find(key);
    return found == index.end() ? none_ : found->second;
  }

  std::map<std::string_view, Summaries> by_namespace_;
  std::map<std::string, Summaries> by_crd_;
  std::map<Address, Summaries> endpoints_;
  std::map<std::string_view, Summaries> by_owner_;
  std::map<std::string, Summaries> by_tie_;
  std::set<std::string_view> staying_;
  Summaries none_;
};

class Guard {
 public:
  Guard(std::span<const ObjectSummary> deleted, const Inventory& inventory, const GuardRules& rules)
      : inventory_(inventory), rules_(rules), dependents_(deleted, inventory, rules.orphans_dependents) {
    if (!rules.spares_data) return;
    Summaries plain;
    for (const ObjectSummary& object : deleted) {
      if (!is_container(object)) plain.push_back(&object);
      if (object.resource->is("apiregistration.k8s.io", "APIService"))
        leaving_groups_.insert(cut(object.name, '.').second);
    }
    for (const ObjectSummary& object : inventory.objects) {
      if (!object.hook_of.empty() && object.hook_of == rules.set_id && !is_container(object))
        plain.push_back(&object);
    }
    for (const ObjectSummary* object : dependents_.closure(std::move(plain))) leaving_.insert(object->uid);
  }

  [[nodiscard]] Ruling rule_on(const ObjectSummary& root) const {
    if (root.origin == Origin::made_by_owner)
      return {Objection::not_applied, "it was never applied, but made by its owner"};
    if (root.origin == Origin::copied_annotation)
      return {Objection::not_applied, "its last-applied annotation is a copy that describes another object"};
    if (root.origin == Origin::other_set) return {Objection::needed, "it is a member of an ApplySet"};
    if (root.origin == Origin::unselected)
      return {Objection::needed, "it stands in the input, and only -l leaves it out"};
    const Summaries going = dependents_.closure({&root});
    Ruling ruling = protect_needed(root, going);
    if (!ruling.allows() || (replaces() && rules_.allows_data_loss && !rules_.spares_data)) return ruling;
    for (const auto rule : {&Guard::protect_marked, &Guard::protect_data, &Guard::protect_unknown}) {
      for (const ObjectSummary* object : going) {
        Ruling objected = (this->*rule)(*object);
        if (objected.allows()) continue;
        objected.reason = object == &root ? "it " + objected.reason
                                          : fmt::format("it would take along {}, which {}", object->label(),
                                                        objected.reason);
        if (objected.objection != Objection::data_loss || !rules_.allows_data_loss) return objected;
        ruling.lost_data = std::move(objected.reason);
        break;
      }
    }
    return ruling;
  }

 private:
  [[nodiscard]] bool replaces() const { return rules_.purpose == GuardRules::Purpose::replace; }

  // Contents are gone before a replacement is made, so they can be made again. What it owns goes later.
  [[nodiscard]] Ruling protect_needed(const ObjectSummary& root, const Summaries& going) const {
    const Summaries& contents = dependents_.contents_of(root);
    const std::set<const ObjectSummary*> contained(contents.begin(), contents.end());
    Ruling ruling;
    for (const ObjectSummary* object : going) {
      if (object->needed_as == nullptr || object->uid == root.uid) continue;
      if (!replaces() || !contained.contains(object)) {
        return {Objection::needed,
                fmt::format("it would take along {}, which is {}", object->label(),
                            object->needed_as->object != nullptr ? "in the input" : "the ApplySet's parent")};
      }
      ruling.taken_along.push_back(object->needed_as);
    }
    return ruling;
  }

  [[nodiscard]] Ruling protect_marked(const ObjectSummary& object) const {
    const std::string_view mark =
        rules_.purpose == GuardRules::Purpose::prune ? object.keep.from_prune : object.keep.from_any_delete;
    if (mark.empty()) return {};
    return {Objection::marked_to_keep, fmt::format("is marked to keep by {}", mark)};
  }

  [[nodiscard]] Ruling protect_data(const ObjectSummary& object) const {
    if (!replaces() && !rules_.spares_data) return {};
    if (object.is_bound_claim) return {Objection::data_loss, "is bound to a volume"};
    if (!replaces() && object.resource->is("", "PersistentVolumeClaim"))
      return {Objection::data_loss, "is a claim"};
    if (object.resource->is("", "PersistentVolume")) return {Objection::data_loss, "is a volume"};
    if (!is_container(object)) return {};
    for (const ObjectSummary* inside : dependents_.contents_of(object)) {
      if (!inside->uid.empty() && !is_automatic(*inside) && !leaving_.contains(inside->uid))
        return {Objection::data_loss, fmt::format("has contents, such as {}", inside->label())};
    }
    return {};
  }

  [[nodiscard]] Ruling protect_unknown(const ObjectSummary& object) const {
    for (const Inventory::Gap& gap : inventory_.gaps) {
      // Once its APIService is gone, no delete reaches the objects of that group.
      if (hides_something_of(gap, object) && !leaving_groups_.contains(gap.group))
        return {Objection::unknown_contents, fmt::format("may hold what could not be listed: {}", gap.cause)};
    }
    return {};
  }

  // Any object can own any other, but to refuse them all would stop every user who may not list everything.
  [[nodiscard]] bool hides_something_of(const Inventory::Gap& gap, const ObjectSummary& object) const {
    const Resource& resource = *object.resource;
    const auto covers = [&](std::string_view name) {
      return gap.is_namespaced && (gap.namespace_name.empty() || name.empty() || gap.namespace_name == name);
    };
    if (resource.is("", "Namespace")) return covers(object.name);
    if (resource.is_crd()) return gap.resource_name == object.name;
    const bool may_own_claims = !is_builtin_group(resource.group) || resource.is("apps", "StatefulSet");
    return replaces() && !rules_.orphans_dependents && may_own_claims &&
           gap.resource_name == "persistentvolumeclaims." && covers(object.namespace_name);
  }

  const Inventory& inventory_;
  const GuardRules& rules_;
  Dependents dependents_;
  std::set<std::string_view> leaving_;  // The UIDs of what goes even if its Namespace or CRD stays.
  std::set<std::string_view> leaving_groups_;
};

}  // namespace

std::vector<const ObjectSummary*> all_that_goes(std::span<const ObjectSummary> objects,
                                                const Inventory& inventory, const GuardRules& rules) {
  Summaries roots;
  for (const ObjectSummary& object : objects) roots.push_back(&object);
  return Dependents(objects, inventory, rules.orphans_dependents).closure(std::move(roots));
}

std::vector<Ruling> guard_deletes(std::span<const ObjectSummary> objects, const Inventory& inventory,
                                  const GuardRules& rules) {
  const Guard guard(objects, inventory, rules);
  std::vector<Ruling> rulings;
  rulings.reserve(objects.size());
  for (const ObjectSummary& object : objects) rulings.push_back(guard.rule_on(object));
  return rulings;
}

}  // namespace kfast
