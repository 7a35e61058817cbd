#include "offline/survey.h"

#include <algorithm>

#include "admission/references.h"

namespace kfast {
namespace {

std::uint64_t hash_on(std::uint64_t hash, std::string_view text) {
  return hash * 1'000'003 + std::hash<std::string_view>()(text);
}

std::uint64_t hash_of_object(std::string_view kind, std::string_view namespace_name, std::string_view name) {
  return hash_on(hash_on(kind.size(), namespace_name), name);
}

}  // namespace

void Survey::add(std::span<const Object> objects, std::string_view otherwise) {
  using enum admission::Role;
  const Object* current = nullptr;
  const auto hash_of = [&](std::string_view kind, std::string_view name) {
    return hash_of_object(kind, current->namespace_name().empty() ? otherwise : current->namespace_name(),
                          name);
  };
  const std::function<void(const admission::Reference&)> want = [&](const admission::Reference& reference) {
    if (reference.key.empty()) return;
    const std::uint64_t object = hash_of(reference.kind.kind, reference.name);
    wanted_.push_back({object, hash_on(object, reference.key)});
  };
  for (const Object& object : objects) {
    current = &object;
    const admission::GroupKind kind{object.group(), object.kind};
    const admission::Role role = admission::role_of(kind, object.root);
    has_rules = has_rules || role == rule;
    has_webhooks = has_webhooks || role == webhook;
    if (role == rule) parameters.add_those_of(kind, object.root);
    if (role == none) admission::for_each_reference(kind, Problems(object.root).root(), want);
    if (role != keyed) continue;
    const std::uint64_t hash = hash_of(object.kind, object.name());
    if (admission::for_each_key(object.root,
                                [&](std::string_view key) { defined_.push_back(hash_on(hash, key)); }))
      defined_.push_back(hash);
  }
}

void Survey::add(const Survey& other) {
  has_rules = has_rules || other.has_rules;
  has_webhooks = has_webhooks || other.has_webhooks;
  parameters.add(other.parameters);
  defined_.insert(defined_.end(), other.defined_.begin(), other.defined_.end());
  wanted_.insert(wanted_.end(), other.wanted_.begin(), other.wanted_.end());
}

bool Survey::misses_a_key() {
  if (wanted_.empty()) return false;
  std::ranges::sort(defined_);
  return std::ranges::any_of(wanted_, [&](const WantedKey& wanted) {
    return !std::ranges::binary_search(defined_, wanted.key) &&
           std::ranges::binary_search(defined_, wanted.object);
  });
}

}  // namespace kfast
