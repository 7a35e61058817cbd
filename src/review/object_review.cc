#include "review/object_review.h"

#include "base/text.h"
#include "defaults/defaults.h"
#include "manifest/metadata.h"
#include "manifest/secrets.h"
#include "review/effects.h"
#include "review/field_changes.h"

namespace kfast::review {
namespace {

// What the server allocated for a Service, it puts back if an update leaves it out.
Value with_allocations(Arena& arena, Value service, Value before) {
  const Value old = before["spec"];
  Value spec = service["spec"];
  const std::string_view type = spec["type"].text();
  if (type == "ExternalName") return service;
  const bool checks_health = type == "LoadBalancer" && spec["externalTrafficPolicy"].text() == "Local";
  for (const std::string_view key :
       {"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort"}) {
    if (!spec[key].exists() && (key != "healthCheckNodePort" || checks_health))
      spec = with(arena, spec, key, old[key]);
  }
  std::vector<Value> ports(spec["ports"].items().begin(), spec["ports"].items().end());
  for (Value& port : ports) {
    const auto same =
        std::ranges::find(old["ports"].items(), port["name"], [](Value one) { return one["name"]; });
    if (type != "ClusterIP" && !port["nodePort"].exists() && same != old["ports"].items().end())
      port = with(arena, port, "nodePort", (*same)["nodePort"]);
  }
  if (!ports.empty()) spec = with(arena, spec, "ports", Value::of_list(arena, ports));
  return with(arena, service, "spec", spec);
}

class ObjectReviewer {
 public:
  ObjectReviewer(const Target& target, const PlanInput& input) : target_(target), input_(input) {
    review_.planned = planned_object_for(target);
  }

  void describe(const Change& change, Value result) {
    if (result.exists()) compare(result);
    PlannedObject& planned = review_.planned;
    planned.action = change.expected == Outcome::Action::failed ? Action::refused
                     : !input_.live.exists()                    ? Action::create
                     : change.needs_replacement                 ? Action::replace
                     : planned.changes.empty()                  ? Action::unchanged
                                                                : Action::update;
    if (planned.action == Action::replace) planned.reason = "it cannot be patched";
    if (planned.is_a_change() && planned.action != Action::refused)
      planned.effects = effects_of({*target_.resource, root_schema(), planned.action, before_, after_});
    for (const auto& [count, side] :
         {std::pair(&review_.replicas_before, before_), {&review_.replicas_after, after_}}) {
      if (side["spec"]["replicas"].is_integer()) *count = side["spec"]["replicas"].integer();
    }
  }

  ObjectReview finish(Change change) && {
    review_.findings = std::move(change.findings);
    review_.charge = std::move(change.charge);
    review_.changes_schema = change.changes_schema;
    review_.planned.is_written = change.action != Change::Action::nothing;
    if (change.preconditions.is_pinned_to_other_version && !change.preconditions.resource_version.empty()) {
      review_.planned.action = Action::refused;
      review_.findings.push_back(target_.finding(Severity::error, Rule::invalid_value,
                                                 "the live object has another resourceVersion",
                                                 "remove it from the manifest", "metadata.resourceVersion"));
    }
    if (becomes_headless()) {
      review_.planned.action = Action::refused;
      review_.findings.push_back(target_.finding(Severity::error, Rule::immutable_field,
                                                 "a Service that has an address cannot become headless", "",
                                                 "spec.clusterIP"));
    }
    return std::move(review_);
  }

 private:
  // An earlier manifest does not show the address that the server gave it.
  [[nodiscard]] bool becomes_headless() const {
    const Value old = input_.live["spec"];
    return target_.is("", "Service") && old.exists() && !old["clusterIP"].exists() &&
           old["type"].text() != "ExternalName" && target_.manifest["spec"]["clusterIP"].text() == "None";
  }

  void compare(Value result) {
    before_ = normalised(input_.live);
    after_ = normalised(result);
    if (!before_.exists()) return;
    if (target_.is("", "Service")) {
      if (!before_["spec"]["ipFamilyPolicy"].exists() &&
          after_["spec"]["ipFamilyPolicy"].text() == "SingleStack")
        before_ = with(arena_, before_, {"spec", "ipFamilyPolicy"}, after_["spec"]["ipFamilyPolicy"]);
      after_ = with_allocations(arena_, after_, before_);
    }
    // No update changes a Namespace's finalizers.
    if (target_.is("", "Namespace")) after_ = with(arena_, after_, "spec", before_["spec"]);
    // An earlier manifest has no uid, and nothing can have drifted in it.
    const Value last_applied =
        input_.live["metadata"]["uid"].exists() ? annotation(input_.live, kLastApplied) : Value();
    const Result<JsonDocument> written = JsonDocument::parse(std::string(last_applied.text()));
    review_.planned.changes = shown_changes(written ? normalised(written->root()) : Value());
    note_changed_keys();
  }

  [[nodiscard]] const Schema* root_schema() const {
    return input_.schema == nullptr ? nullptr : input_.schema->root;
  }

  Value normalised(Value object) {
    if (!object.exists() || input_.schema == nullptr) return object;
    object = with_defaults(arena_, without_managed_fields(arena_, object), *target_.resource, *input_.schema,
                           input_.release.minor);
    const Value annotations = with(arena_, object["metadata"]["annotations"], kLastApplied, Value());
    return with(arena_, object, {"metadata", "annotations"},
                annotations.exists() ? annotations : Value::empty_map());
  }

  std::vector<FieldChange> shown_changes(Value last_applied) {
    const auto without_status = [&](Value object) {
      return target_.resource->has_status ? with(arena_, object, "status", Value()) : object;
    };
    std::vector<FieldChange> changes =
        field_changes(without_status(before_), without_status(after_), last_applied, root_schema());
    if (!target_.may_be_secret() || changes.empty()) return changes;
    const auto [before, after] = masked_secrets(arena_, before_, after_, target_.manifest);
    std::vector<FieldChange> masked = field_changes(before, after, {}, root_schema());
    std::set<std::string_view> drifted;
    for (const FieldChange& change : changes) {
      if (change.is_drift) drifted.insert(change.path);
    }
    for (FieldChange& change : masked) change.is_drift = drifted.contains(change.path);
    // The mask can hide that anything differs.
    if (masked.empty()) masked.push_back({"***", R"("***")", R"("***")"});
    return masked;
  }

  void note_changed_keys() {
    if (!target_.is("", "ConfigMap") && !target_.is("", "Secret")) return;
    for (const auto& [one, other] :
         {std::pair(before_["data"], after_["data"]), {after_["data"], before_["data"]}}) {
      for (const Member& entry : one.members()) {
        if (other[entry.name()] != entry.value) review_.changed_keys.emplace(entry.name());
      }
    }
  }

  const Target& target_;
  const PlanInput& input_;
  Arena arena_;
  Value before_;
  Value after_;
  ObjectReview review_;
};

}  // namespace

PlannedObject planned_object_for(const Target& target) {
  const Object* object = target.object;
  return {.api_version = object != nullptr ? std::string(object->shown(object->api_version))
                                           : target.resource->api_version(),
          .kind = object != nullptr ? std::string(object->shown(object->kind)) : target.resource->kind,
          .namespace_name = std::string(target.shown(target.namespace_name)),
          .name = std::string(target.shown(target.name)),
          .location = object != nullptr ? object->location() : Location(),
          .is_hook = target.is_hook};
}

ObjectReview review_object(const Target& target, PlanInput input, const PlanSettings& settings) {
  ObjectReviewer reviewer(target, input);
  input.on_planned = std::bind_front(&ObjectReviewer::describe, &reviewer);
  return std::move(reviewer).finish(plan_change(target, input, settings));
}

}  // namespace kfast::review
