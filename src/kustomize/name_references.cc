#include <algorithm>
#include <map>
#include <set>

#include "kustomize/transformers.h"

// Makes the fields that name an object follow it to its new name.
namespace kfast::kustomize {
namespace {

using Affixes = std::vector<std::string_view>;

bool end_alike(const Affixes& a, const Affixes& b, bool allows_none) {
  if (a.empty() || b.empty()) return allows_none || a.size() == b.size();
  const auto [in_a, in_b] = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend());
  return in_a == a.rend() || in_b == b.rend();
}

// For each namespace that objects were written with, the namespaces that they are in now.
using NamespaceMoves = std::map<std::string_view, std::set<std::string_view>>;

// The references of one object.
class Referrer {
 public:
  Referrer(const Stage& stage, const Resource& resource, const NamespaceMoves& moves)
      : context_(stage.context), resources_(stage.resources), self_(resource), moves_(moves) {
    if (self_.id.gvk.kind != "RoleBinding") return;
    for (const Value subject : self_.root["subjects"].items()) {
      const Value name = subject["namespace"];
      const bool is_account = name.exists() && subject["kind"].text() == "ServiceAccount";
      if (!subject.is_map() || (name.exists() && is_null(subject["kind"])) || (is_account && is_null(name)))
        context_.fail(subject,
                      "kustomize cannot take a subject that is empty, or whose kind or namespace is null");
      if (!is_account) continue;
      subject_namespaces_.insert(name.text());
    }
  }

  Value updated(Value root, const Gvk& target, const FieldSpec& spec) {
    target_ = target;
    role_.reset();
    const Value role = root["roleRef"];
    if (spec.path.ends_with("roleRef/name") && role["apiGroup"].exists() && role["kind"].exists())
      role_ = Gvk{role["apiGroup"].text(), {}, role["kind"].text()};
    return edit_field(context_, root, spec, {}, [this](Value node) {
      return node.is_list() ? edit_items(context_, node, [this](Value item) { return reference(item); })
                            : reference(node);
    });
  }

 private:
  [[nodiscard]] bool sees_everything() const { return self_.id.scope == kClusterScope; }

  [[nodiscard]] bool can_refer_to(const Resource& other) const {
    return sees_everything() || other.id.scope == kClusterScope || other.id.scope == self_.id.scope ||
           (other.id.gvk.kind == "ServiceAccount" && subject_namespaces_.contains(other.namespace_name()));
  }

  [[nodiscard]] bool sees_one_written_in(std::string_view scope) const {
    const auto moved = moves_.find(scope);
    if (moved == moves_.end()) return false;
    const std::set<std::string_view>& now = moved->second;
    return sees_everything() || now.contains(self_.id.scope) ||
           (self_.id.scope == "default" && now.contains("")) ||
           std::ranges::any_of(subject_namespaces_,
                               [&](std::string_view name) { return now.contains(name); });
  }

  ResourceSet::Indices visible(std::string_view name) {
    if (sees_everything()) return resources_.named(name);
    std::set<std::size_t> found;
    const auto add = [&](std::string_view scope) {
      for (const std::size_t i : resources_.named(name, scope)) found.insert(i);
    };
    add(self_.id.scope);
    add(kClusterScope);
    for (const std::string_view scope : subject_namespaces_) add(scope.empty() ? "default" : scope);
    return {found.begin(), found.end()};
  }

  // `scope` is the namespace that the reference gives, if any.
  const Resource* choose(Value name, Value scope, bool sets_namespace) {
    const bool is_original = scope.exists() && sees_one_written_in(scope.text());
    std::vector<const Resource*> found;
    for (const std::size_t i :
         scope.exists() ? resources_.named(name.text(), scope.text()) : visible(name.text())) {
      const Resource& other = resources_[i];
      const auto was = [&](const auto& test) { return std::ranges::any_of(other.earlier_ids, test); };
      if (was([&](const Id& id) { return target_.selects(id.gvk); }) &&
          was([&](const Id& id) { return id.name == name.text(); }) &&
          (!role_ || was([&](const Id& id) { return role_->selects(id.gvk); })) && can_refer_to(other) &&
          (!scope.exists() || (is_original ? other.original_id() : other.id).scope == scope.text())) {
        found.push_back(&other);
      }
    }
    // Among several, that one wins which has come through the same overlays.
    for (const bool allows_none : {true, false}) {
      if (found.size() < 2) break;
      std::erase_if(found, [&](const Resource* other) {
        return !end_alike(other->prefixes, self_.prefixes, allows_none) ||
               !end_alike(other->suffixes, self_.suffixes, allows_none);
      });
    }
    for (const Resource* other : found) {
      if (other->id.name != found[0]->id.name ||
          (sets_namespace && other->namespace_name() != found[0]->namespace_name()))
        context_.fail(name, "this name in {} may mean {} or {}", self_.id.shown(), found[0]->id.shown(),
                      other->id.shown());
    }
    return found.empty() ? nullptr : found[0];
  }

  Value reference(Value node) {
    if (is_null(node)) return node;
    const Value name = node.is_string() ? node : node["name"];
    if (!name.exists()) return context_.fail(node, "kustomize expects a name here, or a map with one");
    const Resource* chosen = choose(name, node["namespace"], node.is_map());
    if (chosen == nullptr) return node;
    const auto set = [&](Value old, std::string_view text) {
      return old.text() == text
                 ? old
                 : overwrite(context_, old, scalar(text, Style::plain, old.exists() ? old : name));
    };
    if (node.is_string()) return set(node, chosen->id.name);
    node = with_member(context_, node, "name", set(name, chosen->id.name));
    if (chosen->namespace_name().empty()) return node;
    return with_member(context_, node, "namespace", set(node["namespace"], chosen->namespace_name()));
  }

  Context& context_;
  ResourceSet& resources_;
  const Resource& self_;
  const NamespaceMoves& moves_;
  std::set<std::string_view> subject_namespaces_;
  Gvk target_;
  std::optional<Gvk> role_;
};

}  // namespace

void update_name_references(const Stage& stage, const std::vector<NameReference>& references) {
  NamespaceMoves moves;
  for (const std::size_t i : stage.resources.all())
    moves[stage.resources[i].original_id().scope].insert(stage.resources[i].namespace_name());
  moves.erase(kClusterScope);
  using Fields = std::vector<std::pair<const Gvk*, const FieldSpec*>>;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, Fields> by_kind;
  for (const std::size_t i : stage.resources.all()) {
    const Gvk gvk = stage.resources[i].original_id().gvk;
    const auto [entry, is_new] = by_kind.try_emplace({gvk.kind, gvk.group, gvk.version});
    for (const NameReference& reference : is_new ? std::span(references) : std::span<const NameReference>()) {
      for (const FieldSpec& spec : reference.referrers) {
        if (spec.gvk.selects(gvk)) entry->second.emplace_back(&reference.target, &spec);
      }
    }
    if (entry->second.empty()) continue;
    Referrer referrer(stage, stage.resources[i], moves);
    Value root = stage.resources[i].root;
    for (const auto& [target, spec] : entry->second) root = referrer.updated(root, *target, *spec);
    stage.resources.set_root(stage.context, i, root);
  }
}

}  // namespace kfast::kustomize
