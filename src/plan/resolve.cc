#include "plan/resolve.h"

#include <algorithm>
#include <map>

#include "base/names.h"
#include "plan/hooks.h"
#include "validate/encrypted.h"
#include "validate/unknown_kind.h"
#include "value/edit.h"

namespace kfast {
namespace {

// kubectl reads these before it sends anything.
std::optional<Finding> find_unreadable_metadata(const Object& object) {
  const auto not_text = [&](const Member& member, const std::string& path) -> std::optional<Finding> {
    if (member.value.is_string() || member.value.is_null()) return std::nullopt;
    const std::string_view type = member.value.is_bool()     ? "bool"
                                  : member.value.is_number() ? "number"
                                                             : "a list or map";
    Finding finding =
        object.quoting_finding(Severity::error, Rule::wrong_type, path,
                               fmt::format("cannot unmarshal {} into a string", type), member.key.offset());
    finding.hint = "put the value in quotes";
    return finding;
  };
  for (const Member& member : object.root["metadata"].members()) {
    const std::string_view key = member.name();
    if (key == "name" || key == "namespace") {
      if (!member.value.is_string()) {
        if (auto finding = not_text(member, fmt::format("metadata.{}", key))) return finding;
      }
    } else if (key == "labels" || key == "annotations") {
      if (member.value.is_set() && !member.value.is_map()) {
        return object.quoting_finding(Severity::error, Rule::wrong_type, fmt::format("metadata.{}", key),
                                      "must be a map");
      }
      for (const Member& entry : member.value.members()) {
        if (entry.value.is_string()) continue;
        std::string path = fmt::format("metadata.{}", key);
        append_key(path, entry.name());
        if (auto finding = not_text(entry, path)) return finding;
      }
    }
  }
  return std::nullopt;
}

Value with_empty_text_for_null_annotations(Arena& arena, Value manifest) {
  const Value annotations = manifest["metadata"]["annotations"];
  if (std::ranges::none_of(annotations.members(), &Value::is_null, &Member::value)) return manifest;
  return with(arena, manifest, {"metadata", "annotations"}, with_nulls_as_text(arena, annotations));
}

// Fills in where the target goes, or says why it cannot go anywhere.
std::optional<Finding> address(Arena& arena, Target& target, const Resources& resources,
                               const Namespaces& namespaces) {
  const Object& object = *target.object;
  target.resource = resources.find(object.api_version, object.kind);
  if (has_ciphertext(object.kind) && is_encrypted(object.root)) return refuse_if_encrypted(object, nullptr);
  if (target.resource == nullptr)
    return unknown_kind(object, resources, "install its CRD first, or add that to the input");
  if (std::optional<Finding> error = find_unreadable_metadata(object)) return error;
  const bool is_generated = target.name.empty() && !object.root["metadata"]["generateName"].text().empty();
  if (is_generated && target.is_hook) target.name = arena.copy(generated_name(object.root, "xxxxx"));
  if (target.name.empty()) {
    return object.finding(
        Severity::error, Rule::required_field, "metadata.name",
        is_generated ? "is required; generateName works only with kubectl create" : "is required");
  }
  const std::string_view written = object.root["metadata"]["namespace"].text();
  if (target.resource->is_namespaced) {
    if (!written.empty() && !namespaces.demanded.empty() && written != namespaces.demanded) {
      return object.quoting_finding(
          Severity::error, Rule::wrong_namespace, "metadata.namespace",
          fmt::format("\"{}\" does not match the namespace \"{}\" given with -n; leave out one of them",
                      written, namespaces.demanded));
    }
    target.namespace_name = written.empty() ? namespaces.otherwise : written;
  }
  if (!is_path_segment(target.name) || !is_path_segment(target.namespace_name)) {
    return object.quoting_finding(Severity::error, Rule::invalid_value,
                                  is_path_segment(target.name) ? "metadata.namespace" : "metadata.name",
                                  "may not be '.' or '..', or contain '/' or '%'");
  }
  target.manifest = with_empty_text_for_null_annotations(arena, object.root);
  if (is_generated)
    target.manifest = with(arena, target.manifest, {"metadata", "name"}, Value::of_string(target.name));
  if (written.empty() || !target.resource->is_namespaced) {
    const Value name = target.resource->is_namespaced ? Value::of_string(target.namespace_name) : Value();
    target.manifest = with(arena, target.manifest, {"metadata", "namespace"}, name);
  }
  return std::nullopt;
}

template <class Key>
const Target* found_in(const std::map<Key, const Target*>& targets, const Key& key) {
  const auto found = targets.find(key);
  return found == targets.end() ? nullptr : found->second;
}

void link_targets(const std::vector<Target*>& targets) {
  using Pair = std::pair<std::string_view, std::string_view>;
  ByTargetKey<Target*> latest(targets.size());
  std::map<std::string_view, const Target*> namespaces;
  std::map<Pair, const Target*> crds;
  for (Target* target : targets) {
    Target* last = target->is_hook ? nullptr : std::exchange(latest[TargetKey::of(*target)], target);
    if (last != nullptr) {
      Target& earlier = *last;
      earlier.is_defined_again = true;
      target->first_definition = earlier.first_definition == nullptr ? &earlier : earlier.first_definition;
    } else if (target->is("", "Namespace")) {
      namespaces.emplace(target->name, target);
    } else if (target->resource->is_crd()) {
      const Value spec = target->manifest["spec"];
      if (!is_builtin_group(spec["group"].text()))
        crds.try_emplace({spec["group"].text(), spec["names"]["kind"].text()}, target);
    }
  }
  for (Target* target : targets) {
    target->is_also_member = target->is_hook && latest.contains(TargetKey::of(*target));
    target->own_namespace = found_in(namespaces, target->namespace_name);
    target->crd = found_in(crds, Pair(target->resource->group, target->resource->kind));
    const auto service = target->is("", "Endpoints")
                             ? latest.find({target->name, target->namespace_name, "Service"})
                             : latest.end();
    if (service != latest.end())
      target->service =
          service->second->first_definition == nullptr ? service->second : service->second->first_definition;
  }
}

}  // namespace

Resolved resolve_targets(Arena& arena, std::span<const Object> objects, const Resources& resources,
                         const Namespaces& namespaces, bool knows_hooks) {
  Resolved resolved;
  std::vector<Target*> addressed;
  for (const Object& object : objects) {
    Target& target = resolved.targets.emplace_back(
        Target{.index = resolved.targets.size(), .object = &object, .name = object.name()});
    target.is_hook = knows_hooks && is_hook(object.root);
    if (std::optional<Finding> error = address(arena, target, resources, namespaces)) {
      resolved.faults.push_back({target.index, std::move(*error)});
    } else {
      addressed.push_back(&target);
    }
  }
  link_targets(addressed);
  return resolved;
}

}  // namespace kfast
