#include "run/settings_reader.h"

#include "admission/parameters.h"
#include "base/names.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "validate/metadata.h"
#include "value/edit.h"

namespace kfast {

Task<> SettingsReader::list(admission::GroupKind kind, std::string_view namespace_name, Filter filter) {
  const Resource* resource = find_resource(kind);
  if (resource == nullptr) co_return;
  const Answer<std::string> listed = co_await try_to_list(*resource, namespace_name, std::move(filter));
  note_read(*resource, namespace_name, listed ? nullptr : &listed.error());
}

Task<> SettingsReader::get(admission::GroupKind kind, std::string_view namespace_name,
                           std::string_view name) {
  const Resource* resource = find_resource(kind);
  if (resource == nullptr) co_return;
  const Collection collection{resource, namespace_name};
  if (!is_path_segment(name) || !is_path_segment(namespace_name)) co_return;
  const Answer<JsonDocument> found = co_await session_.get(collection, name);
  if (found && found->root().exists()) take(found->root());
  note_read(*resource, namespace_name, found ? nullptr : &found.error());
}

Task<> SettingsReader::list_in(admission::GroupKind kind, const Namespaces& namespaces) {
  constexpr std::size_t kFewestToListAll = 8;
  const Resource* resource = find_resource(kind);
  if (resource == nullptr) co_return;
  if (namespaces.size() >= kFewestToListAll) {
    const std::set<std::string_view> wanted(namespaces.begin(), namespaces.end());
    const Filter is_wanted = [&](Value object) {
      return wanted.contains(object["metadata"][resource->is_namespaced ? "namespace" : "name"].text());
    };
    const Answer<std::string> listed = co_await try_to_list(*resource, {}, is_wanted);
    if (listed) {
      for (const std::string_view name : namespaces)
        note_read(*resource, resource->is_namespaced ? name : "", nullptr);
      co_return;
    }
  }
  const auto read_one = [&](std::size_t i) {
    return resource->is_namespaced ? list(kind, namespaces[i]) : get(kind, {}, namespaces[i]);
  };
  co_await for_each_index(namespaces.size(), session_.concurrency(), read_one);
}

Task<> SettingsReader::read_parameters(const admission::Settings& policies, const Namespaces& namespaces,
                                       bool reads_secrets) {
  const std::vector<admission::ParameterReference> references = admission::parameter_references(policies);
  std::set<std::string> groups;
  for (const admission::ParameterReference& reference : references) groups.emplace(reference.kind.group);
  co_await session_.discovery->complete(std::move(groups));
  std::vector<Task<>> reads;
  for (const admission::ParameterReference& reference : references) {
    const Resource* resource = find_resource(reference.kind);
    if (resource == nullptr || (resource->is("", "Secret") && !reads_secrets)) continue;
    const bool follows_object = resource->is_namespaced && reference.namespace_name.empty();
    const Namespaces own(1, resource->is_namespaced ? reference.namespace_name : "");
    const Filter is_meant = [&reference](Value object) {
      return reference.name.empty() ? rules::selects(reference.selector, object["metadata"]["labels"])
                                    : object["metadata"]["name"].text() == reference.name;
    };
    for (const std::string_view place : follows_object && !namespaces.empty() ? namespaces : own) {
      const bool has_address = !reference.name.empty() && !(follows_object && place.empty());
      reads.push_back(has_address ? get(reference.kind, place, reference.name)
                                  : list(reference.kind, place, is_meant));
    }
  }
  co_await all_of(std::move(reads));
}

Value SettingsReader::find(admission::GroupKind kind, std::string_view namespace_name,
                           std::string_view name) const {
  const auto found = by_name_.find({{kind, namespace_name}, name});
  return found == by_name_.end() ? Value() : found->second;
}

bool SettingsReader::is_known_to_lack(admission::GroupKind kind, std::string_view namespace_name,
                                      std::string_view name) const {
  const auto read = is_whole_.find({kind, namespace_name});
  return read != is_whole_.end() && read->second && !find(kind, namespace_name, name).exists();
}

void SettingsReader::mark_complete(admission::Settings& settings) const {
  for (const auto& [place, is_whole] : is_whole_) {
    if (is_whole) settings.mark_complete(place.first, place.second);
  }
}

void SettingsReader::report_gaps(Severity severity, std::string_view consequence) const {
  std::vector<std::string> gaps;
  if (!forbidden_.empty()) gaps.push_back("you may not read " + join(forbidden_, ", "));
  for (const auto& [plural, reason] : failed_)
    gaps.push_back(fmt::format("{} could not be read: {}", plural, reason));
  if (gaps.empty() || session_.is_over()) return;
  session_.outcomes.report({.severity = severity,
                            .message = fmt::format("{}, since {}", consequence, join(gaps, "; ")),
                            .rule = id_of(Rule::not_checked)});
}

Task<Answer<std::string>> SettingsReader::try_to_list(const Resource& resource,
                                                      std::string_view namespace_name, Filter filter) {
  Listing listing{.collection = {&resource, namespace_name}, .drops_warnings = true};
  listing.on_object = [&](Value object) {
    if (!filter || filter(object)) take(object);
  };
  const Situation situation;
  co_return co_await session_.list(listing, situation);
}

const Resource* SettingsReader::find_resource(admission::GroupKind kind) const {
  return session_.client ? session_.known.resources.find_served(kind.group, kind.kind) : nullptr;
}

void SettingsReader::take(Value object) {
  const auto identity = [](Value one) {
    const Value metadata = one["metadata"];
    return std::pair(Place(admission::group_kind_of(one), metadata["namespace"].text()),
                     metadata["name"].text());
  };
  if (by_name_.contains(identity(object))) return;
  Arena scratch;
  const Value kept = objects_.emplace_back(deep_copy(arena_, without_managed_fields(scratch, object)));
  by_name_.emplace(identity(kept), kept);
}

void SettingsReader::note_read(const Resource& resource, std::string_view namespace_name,
                               const Refusal* refusal) {
  const auto [entry, is_new] =
      is_whole_.try_emplace({{resource.group, resource.kind}, arena_.copy(namespace_name)}, true);
  if (refusal == nullptr) return;
  entry->second = false;
  if (refusal->kind == Refusal::Kind::forbidden) {
    forbidden_.insert(resource.plural);
  } else {
    failed_.try_emplace(resource.plural,
                        resource.is("", "Secret") ? "the request failed" : shortened(refusal->message, 200));
  }
}

void add_policies(std::span<const Value> objects, admission::Settings& settings) {
  for (const Value object : objects) {
    const admission::GroupKind kind = admission::group_kind_of(object);
    if (contains(kind.kind, "AdmissionPolicy")) settings.add(kind, {}, object, 1);
  }
}

}  // namespace kfast
