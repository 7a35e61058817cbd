#include "base/encoding.h"
#include "base/text.h"
#include "defaults/type_defaults.h"

namespace kfast::defaults {
namespace {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";

// For a field that is written even when it is 0.
void replace_zero(Draft& draft, std::string_view key, std::int64_t number) {
  if (draft[key] == Value::of_integer(0)) draft.set(key, Value::of_integer(number));
}

void default_crd_spec(Draft& spec) {
  spec.edit("names", [](Draft& names) {
    const std::string_view kind = names["kind"].text();
    if (kind.empty()) return;
    names.fill("singular", names.arena().copy(to_lower(kind)));
    names.fill("listKind", names.arena().copy(std::string(kind) + "List"));
  });
  spec.edit("conversion", [](Draft& conversion) {
    conversion.fill("strategy", "None");
    const Value webhook = conversion["webhook"];
    if (!webhook["clientConfig"].exists() && !webhook["conversionReviewVersions"].is_set())
      conversion.set("webhook", Value());
  });
}

}  // namespace

void default_namespace(Draft& object) {
  constexpr std::string_view kNameLabel = "kubernetes.io/metadata.name";
  const Value name = object["metadata"]["name"];
  if (!name.exists() || object["metadata"]["labels"][kNameLabel] == name) return;
  object.edit("metadata", [&](Draft& metadata) {
    metadata.edit("labels", [&](Draft& labels) { labels.set(kNameLabel, name); });
  });
}

void default_node_spec(Draft& spec) { align_first_item(spec, "podCIDR", "podCIDRs", {}); }

void default_secret(Draft& secret) {
  secret.fill("type", "Opaque");
  const Value texts = secret["stringData"];
  if (!texts.is_map()) return;
  Draft encoded(secret.context(), texts);
  encoded.change_each([&](const Member& member) {
    return member.value.is_string()
               ? Value::of_string(secret.arena().copy(encode_base64(member.value.text())))
               : member.value;
  });
  const Value data = secret["data"];
  secret.set("data", encoded.build());
  secret.fill_entries("data", data);
  secret.set("stringData", Value());
}

void default_limit_range_item(Draft& item) {
  if (item["type"].text() != "Container") return;
  item.fill_entries("default", item["max"]);
  item.fill_entries("defaultRequest", item["default"]);
  item.fill_entries("defaultRequest", item["min"]);
}

void default_role_ref(Draft& reference) {
  if (reference["apiGroup"].text().empty()) reference.set("apiGroup", kRbacGroup);
}

// Flow control has a type of the same name.
void default_subject(Draft& subject) {
  if (subject.context().resource.group == kRbacGroup && is_one_of(subject["kind"].text(), {"User", "Group"}))
    subject.fill("apiGroup", kRbacGroup);
}

void default_match_resources(Draft& match) {
  match.fill("matchPolicy", "Equivalent");
  match.fill("namespaceSelector", Value::empty_map());
  match.fill("objectSelector", Value::empty_map());
}

void default_validating_webhook(Draft& webhook) {
  default_match_resources(webhook);
  webhook.fill("failurePolicy", "Fail");
  webhook.fill_integer("timeoutSeconds", 10);
}

void default_mutating_webhook(Draft& webhook) {
  default_validating_webhook(webhook);
  webhook.fill("reinvocationPolicy", "Never");
}

// The same spec in a VolumeAttachment gets none of these.
void default_persistent_volume(Draft& volume) {
  volume.edit("spec", [](Draft& spec) {
    spec.fill("persistentVolumeReclaimPolicy", "Retain");
    spec.fill("volumeMode", "Filesystem");
  });
  volume.edit("status", [](Draft& status) { status.fill("phase", "Pending"); });
}

void default_storage_class(Draft& storage_class) {
  storage_class.fill("reclaimPolicy", "Delete");
  storage_class.fill("volumeBindingMode", "Immediate");
}

void default_csi_driver_spec(Draft& spec) {
  spec.fill_bool("attachRequired", true);
  for (const std::string_view flag :
       {"podInfoOnMount", "requiresRepublish", "seLinuxMount", "storageCapacity"})
    spec.fill_bool(flag, false);
  spec.fill("fsGroupPolicy", "ReadWriteOnceWithFSType");
  spec.fill("volumeLifecycleModes", spec.list_of({Value::of_string("Persistent")}));
}

void default_flow_schema_spec(Draft& spec) { replace_zero(spec, "matchingPrecedence", 1000); }

void default_exempt_level(Draft& level) {
  level.fill_integer("nominalConcurrencyShares", 0);
  level.fill_integer("lendablePercent", 0);
}

void default_limited_level(Draft& level) {
  level.fill_integer("nominalConcurrencyShares", 30);
  if (level.context().resource.version != "v1") replace_zero(level, "nominalConcurrencyShares", 30);
  level.fill_integer("lendablePercent", 0);
}

void default_queuing(Draft& queuing) {
  replace_zero(queuing, "handSize", 8);
  replace_zero(queuing, "queues", 64);
  replace_zero(queuing, "queueLengthLimit", 50);
}

void default_device_request(Draft& request) {
  request.fill("allocationMode", "ExactCount");
  if (request["allocationMode"].text() == "ExactCount") request.fill_integer("count", 1);
}

void default_crd(Draft& crd) {
  crd.edit("spec", default_crd_spec);
  if (crd["status"]["storedVersions"].size() > 0) return;
  const std::span<const Value> versions = crd["spec"]["versions"].items();
  const auto stored =
      std::ranges::find_if(versions, [](Value version) { return version["storage"].is_true(); });
  if (stored == versions.end()) return;
  crd.edit("status",
           [&](Draft& status) { status.set("storedVersions", status.list_of({(*stored)["name"]})); });
}

}  // namespace kfast::defaults
