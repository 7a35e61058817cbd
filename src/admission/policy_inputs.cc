#include "admission/policy_inputs.h"

#include "admission/partial_values.h"
#include "admission/server_additions.h"
#include "manifest/secret_layout.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

Value harmless_part(Arena& arena, Value value, SecretPlace place) {
  // An annotation may hold a copy of the whole manifest.
  if (place.is_annotation() || !place.shows(value)) return {};
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value item : value.items()) items.push_back(harmless_part(arena, item, place.item()));
    return Value::of_list(arena, items);
  }
  if (!value.is_map()) return value;
  std::vector<Member> members;
  for (const Member& member : value.members()) {
    if (!place.shows_key(member.name())) return {};
    members.push_back({member.key, harmless_part(arena, member.value, place.under(member.name()))});
  }
  return Value::of_map(arena, members);
}

}  // namespace

std::optional<Value> PolicyInputs::namespace_labels() {
  const Value labels = namespace_object()["metadata"]["labels"];
  return labels.exists() ? std::optional(labels) : std::nullopt;
}

const Value& PolicyInputs::object() {
  if (!object_.exists())
    object_ = phase_ == Phase::validating ? as_validated(arena_, request_, written_)
                                          : as_mutated(arena_, request_, written_);
  return object_;
}

const Value& PolicyInputs::old_object() {
  if (!old_.exists()) old_ = request_.old.exists() ? as_stored_before(arena_, request_) : Value::null();
  return old_;
}

const Value& PolicyInputs::attributes() {
  if (attributes_.exists()) return attributes_;
  const Resource& type = request_.resource;
  const auto in_version = [&](std::string_view key, std::string_view name) {
    return overlaid(
        arena_, {},
        {input_member("group", type.group), input_member("version", type.version), input_member(key, name)});
  };
  const Value kind = in_version("kind", type.kind);
  const Value resource = in_version("resource", type.plural);
  std::vector<Member> members = {input_member("kind", kind),
                                 input_member("requestKind", kind),
                                 input_member("resource", resource),
                                 input_member("requestResource", resource),
                                 input_member("operation", request_.old.exists() ? "UPDATE" : "CREATE"),
                                 input_member("dryRun", Value::of_bool(false)),
                                 input_member("userInfo"),
                                 input_member("options")};
  const std::string_view name = written_["metadata"]["name"].text();
  if (!name.empty() || phase_ == Phase::validating)
    members.push_back(name.empty() ? input_member("name") : input_member("name", name));
  // The server counts a Namespace as lying in itself.
  const std::string_view namespace_name = type.is("", "Namespace") ? name : request_.namespace_name;
  if (!namespace_name.empty()) members.push_back(input_member("namespace", namespace_name));
  return attributes_ = Value::of_map(arena_, members);
}

const Value& PolicyInputs::namespace_object() {
  if (!namespace_.exists()) namespace_ = request_.namespace_name.empty() ? Value::null() : find_namespace();
  return namespace_;
}

Value PolicyInputs::find_namespace() {
  const Value name = Value::of_string(request_.namespace_name);
  const Setting* known = settings_.find(kNamespaceKind, "", name.text(), request_.stage);
  const Value object = known == nullptr ? Value() : known->object;
  if (object["metadata"]["uid"].is_set()) return object;
  Value metadata = overlaid(arena_, object["metadata"],
                            {input_member("name", name), input_member("uid"),
                             input_member("creationTimestamp"), input_member("resourceVersion")});
  if (known != nullptr || settings_.is_complete(kNamespaceKind, "")) {
    metadata =
        overlaid(arena_, metadata,
                 {input_member("labels", with(arena_, metadata["labels"], kNamespaceNameLabel, name))});
  } else {
    metadata = overlaid(arena_, metadata,
                        {input_member("labels"), input_member("annotations"), input_member("finalizers"),
                         input_member("deletionTimestamp")});
  }
  return overlaid(arena_, {},
                  {input_member("metadata", metadata), input_member("spec"), input_member("status")});
}

Value without_secret_values(Arena& arena, Value secret) {
  return harmless_part(arena, secret, SecretPlace(secret));
}

}  // namespace kfast::admission
