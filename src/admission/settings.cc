#include "admission/settings.h"

#include <algorithm>

#include "validate/metadata.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast::admission {

void Settings::add(GroupKind kind, std::string_view namespace_name, Value object, Stage written_at) {
  Setting& setting =
      settings_.emplace_back(Setting{deep_copy(arena_, object), arena_.copy(namespace_name), written_at});
  Kind& of_kind = entry_for(kind);
  Collection& collection = entry_for(of_kind, namespace_name);
  std::vector<Setting*>& versions = collection.by_name[setting.name()];
  if (!versions.empty()) {
    // An object's definitions follow each other even within a stage.
    setting.written_at = std::max(written_at, versions.back()->written_at);
    versions.back()->replaced_at = setting.written_at;
  }
  versions.push_back(&setting);
  collection.in_order.push_back(&setting);
  collection.by_selector.clear();
  of_kind.in_order.push_back(&setting);
}

void Settings::mark_complete(GroupKind kind, std::string_view namespace_name) {
  entry_for(entry_for(kind), namespace_name).is_complete = true;
}

const Setting* Settings::find(GroupKind kind, std::string_view namespace_name, std::string_view name,
                              Stage stage) const {
  const Collection* collection = find(kind, namespace_name);
  if (collection == nullptr) return nullptr;
  const auto versions = collection->by_name.find(name);
  if (versions == collection->by_name.end()) return nullptr;
  const auto version = std::ranges::lower_bound(versions->second, stage, {}, &Setting::replaced_at);
  return (*version)->binds(stage) ? *version : nullptr;
}

std::span<const Setting* const> Settings::in(GroupKind kind, std::string_view namespace_name) const {
  const Collection* collection = find(kind, namespace_name);
  return collection == nullptr ? std::span<const Setting* const>() : collection->in_order;
}

std::span<const Setting* const> Settings::selected(GroupKind kind, std::string_view namespace_name,
                                                   Value selector) const {
  const Collection* collection = find(kind, namespace_name);
  if (collection == nullptr) return {};
  std::string key = to_json(selector);
  const std::lock_guard lock(*selecting_);
  const auto [entry, is_new] = collection->by_selector.try_emplace(std::move(key));
  if (is_new) {
    std::ranges::copy_if(collection->in_order, std::back_inserter(entry->second), [&](const Setting* one) {
      return rules::selects(selector, one->object["metadata"]["labels"]);
    });
  }
  return entry->second;
}

std::span<const Setting* const> Settings::all(GroupKind kind) const {
  const auto found = kinds_.find(kind);
  return found == kinds_.end() ? std::span<const Setting* const>() : found->second.in_order;
}

bool Settings::is_complete(GroupKind kind, std::string_view namespace_name) const {
  const Collection* collection = find(kind, namespace_name);
  return collection != nullptr && collection->is_complete;
}

Settings::Kind& Settings::entry_for(GroupKind kind) {
  const auto found = kinds_.find(kind);
  return found != kinds_.end() ? found->second : kinds_[{arena_.copy(kind.group), arena_.copy(kind.kind)}];
}

Settings::Collection& Settings::entry_for(Kind& kind, std::string_view namespace_name) {
  const auto found = kind.by_namespace.find(namespace_name);
  return found != kind.by_namespace.end() ? found->second : kind.by_namespace[arena_.copy(namespace_name)];
}

const Settings::Collection* Settings::find(GroupKind kind, std::string_view namespace_name) const {
  const auto of_kind = kinds_.find(kind);
  if (of_kind == kinds_.end()) return nullptr;
  const auto found = of_kind->second.by_namespace.find(namespace_name);
  return found == of_kind->second.by_namespace.end() ? nullptr : &found->second;
}

}  // namespace kfast::admission
